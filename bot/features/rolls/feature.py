"""What this feature adds to the bot."""

from bot.event_types import events_in
from bot.features.rolls import call_buttons, call_state, calling, events, narration, rolling, secret_rolls
from bot.interactions.feature import Feature
from bot.referee.plugins import ChannelLost
from bot.voice.table_events import Rewound, Undone

FEATURE = Feature(
    commands=[rolling.commands, calling.commands],
    routes=[secret_rolls.routes, call_buttons.routes],
    events=events_in(events),
    narrations=narration.narrations,
    reactions={
        Undone: call_state.wake_after_undo,
        Rewound: call_state.wake_after_undo,
        ChannelLost: call_state.close_all,
    },
    deadlines={call_state.DEADLINE: calling.fall_due},
)
