"""What this feature adds to the bot."""

from bot.features.history import commands, dice, log, recap
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[log.routes, dice.routes, recap.routes])
