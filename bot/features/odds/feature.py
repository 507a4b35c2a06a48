"""What this feature adds to the bot."""

from bot.features.odds import fairness, odds
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[odds.commands, fairness.commands], routes=[fairness.routes])
