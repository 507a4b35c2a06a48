"""What this feature adds to the bot."""

from bot.features.orders import attacks, commands, pickers, standing, writing
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands],
    routes=[attacks.routes, pickers.routes, standing.routes, writing.routes],
    narrations=writing.narrations,
)
