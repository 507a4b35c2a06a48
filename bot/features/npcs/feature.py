"""What this feature adds to the bot."""

from bot.features.npcs import commands
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands])
