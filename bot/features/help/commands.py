"""/help."""

from discord import app_commands

from bot.features.help import lookup, next_step
from bot.features.rolls.waiting import with_any_call
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.messages import Reply

commands = Commands()


@commands.slash(
    "help",
    "What to do next; or look up a rule or command",
    reads=True,
    topic=("A word, such as wp or deadline", lookup.choices),
)
async def help_(ctx: CommandContext, topic: app_commands.Range[str, 1, 100] | None = None) -> Reply:
    return lookup.look_up(ctx, topic) if topic else await with_any_call(ctx, next_step.advise(ctx))
