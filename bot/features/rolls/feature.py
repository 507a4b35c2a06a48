"""What this feature adds to the bot."""

from bot.event_types import events_in
from bot.features.rolls import call_buttons, commands, events, narration, secret_rolls
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands],
    routes=[secret_rolls.routes, call_buttons.routes],
    events=events_in(events),
    narrations=narration.narrations,
)
