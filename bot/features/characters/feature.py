"""What this feature adds to the bot."""

from bot.features.characters import characters, commands, import_export, narration, pasting, templates
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[characters.commands, commands.commands, pasting.commands, import_export.commands],
    routes=[pasting.routes],
    state=[templates.Templates],
    events=[narration.Imported],
    narrations=narration.narrations,
)
