"""What this feature adds to the bot."""

from bot.features.campaigns import campaigns
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[campaigns.commands], routes=[campaigns.routes])
