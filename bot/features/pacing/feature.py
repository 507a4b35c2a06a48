"""What this feature adds to the bot."""

from bot.features.pacing import commands, deadlines
from bot.interactions.feature import Feature
from bot.referee.plugins import ChannelLost, ServerRejoined
from bot.referee.timing import clock

FEATURE = Feature(
    commands=[commands.commands],
    reactions={ChannelLost: deadlines.pause, ServerRejoined: deadlines.ask_again},
    deadlines={clock.FIGHT: deadlines.fall_due},
)
