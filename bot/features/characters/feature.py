"""What this feature adds to the bot."""

from bot.features.characters import commands, file_commands, narration, pasting, templates
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands, file_commands.commands],
    routes=[pasting.routes],
    state=[templates.Templates],
    events=[narration.Imported],
    narrations=narration.narrations,
)
