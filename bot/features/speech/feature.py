"""What this feature adds to the bot."""

from bot.event_types import events_in
from bot.features.speech import corrections, events, saying
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[saying.commands, corrections.commands],
    routes=[saying.routes, corrections.routes],
    events=events_in(events),
    narrations=events.narrations,
)
