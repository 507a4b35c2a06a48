"""What this feature adds to the bot."""

from bot.features.odds import commands, fairness
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], routes=[fairness.routes])
