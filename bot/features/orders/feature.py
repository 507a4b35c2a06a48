"""What this feature adds to the bot."""

from bot.features.orders import attacks, commands, lost_words, pickers, standing, writing
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands, standing.commands, writing.commands],
    routes=[attacks.routes, pickers.routes, standing.routes, writing.routes],
    narrations=writing.narrations,
    plugin=lost_words.LostWordsPlugin,
)
