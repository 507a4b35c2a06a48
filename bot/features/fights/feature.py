"""What this feature adds to the bot."""

from bot.features.fights import commands, lobby
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[lobby.routes])
