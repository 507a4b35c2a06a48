"""What this feature adds to the bot."""

from bot.features.portraits import commands, portraits
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], plugin=portraits.PortraitsPlugin, eraser=portraits.erase)
