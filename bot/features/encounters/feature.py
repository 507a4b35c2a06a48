"""What this feature adds to the bot."""

from bot.features.encounters import commands, foes
from bot.interactions.feature import Feature

FEATURE = Feature(commands=[commands.commands], state=[foes.Encounters])
