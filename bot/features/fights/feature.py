"""What this feature adds to the bot."""

from bot.features.fights import commands, lobby, set_aside
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[lobby.routes, set_aside.routes])
