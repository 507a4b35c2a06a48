"""What this feature adds to the bot."""

from bot.features.bars import barred, commands
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands], state=[barred.Bars], plugin=barred.BarsPlugin, eraser=barred.keep_fingerprint
)
