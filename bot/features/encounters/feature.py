"""What this feature adds to the bot."""

from bot.features.encounters import encounters, foes
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[encounters.commands], state=[foes.Encounters])
