"""What this feature adds to the bot."""

from bot.features.fights import fights, lobby, set_aside, status
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[fights.commands, status.commands], routes=[lobby.routes, set_aside.routes])
