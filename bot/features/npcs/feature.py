"""What this feature adds to the bot."""

from bot.features.npcs import adding, kept, templates
from bot.interactions.feature import Feature
from rules.events import Ended

FEATURE = Feature(
    commands=[adding.commands, kept.commands, templates.commands],
    state=[kept.KeptNpcs, kept.EarlierNpcs],
    reactions={Ended: kept.remember_names},
)
