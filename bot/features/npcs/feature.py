"""What this feature adds to the bot."""

from bot.features.npcs import commands, kept
from bot.interactions.feature import Feature
from rules.events import Ended

FEATURE = Feature(
    commands=[commands.commands], state=[kept.KeptNpcs, kept.EarlierNpcs], reactions={Ended: kept.remember_names}
)
