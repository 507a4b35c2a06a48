"""What this feature adds to the bot."""

from bot.features.privacy import buttons, commands
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[buttons.routes])
