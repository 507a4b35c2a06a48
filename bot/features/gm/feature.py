"""What this feature adds to the bot."""

from bot.features.gm import buttons, gm, rewind, stunts, undo, view
from bot.interactions.feature import Feature
from bot.voice.stunts import narrations

FEATURE = Feature(
    commands=[gm.commands, undo.commands, rewind.commands, stunts.commands, view.commands],
    routes=[buttons.routes, gm.routes, stunts.routes, undo.routes, view.routes],
    narrations=narrations,
)
