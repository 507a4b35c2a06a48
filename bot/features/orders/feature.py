"""What this feature adds to the bot."""

from bot.features.orders import commands, pickers
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[pickers.routes])
