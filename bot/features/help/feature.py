"""What this feature adds to the bot."""

from bot.features.help import commands, lookup, reopen
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[lookup.routes, reopen.routes])
