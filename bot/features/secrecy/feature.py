"""What this feature adds to the bot."""

from bot.features.secrecy.secrecy import Appearances, SecrecyPlugin
from bot.interactions.feature import Feature

FEATURE = Feature(state=[Appearances], plugin=SecrecyPlugin)
