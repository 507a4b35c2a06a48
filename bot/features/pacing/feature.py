"""What this feature adds to the bot."""

from bot.features.pacing import away, deadlines, skip, waiting
from bot.interactions.feature import Feature
from bot.referee.plugins import ChannelLost, ServerRejoined
from bot.referee.timing import clock

FEATURE = Feature(
    commands=[away.commands, skip.commands, waiting.commands],
    reactions={ChannelLost: deadlines.pause, ServerRejoined: deadlines.ask_again},
    deadlines={clock.FIGHT: deadlines.fall_due},
)
