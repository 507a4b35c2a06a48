"""What this feature adds to the bot."""

from bot.features.servers import founding
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[founding.commands])
