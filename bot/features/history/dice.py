"""The Dice button: every face behind a post."""

from functools import partial

from bot.features.history.transcript.rolls import showings
from bot.interactions.routes import Answers, Routes
from bot.referee import history
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.referee.history import History
from bot.store.queries import log
from bot.voice.messages import ComponentId, Reply
from rules.refusal import Refused

# How many commands after the post's are looked through, for one that replaced a roll.
_LATER = 50

routes = Routes()


@routes.on("dice", reads=True)
async def show_dice(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """Show every face behind a post. The arguments are the keys of its first and last commands."""
    if len(pressed.args) != 2 or not ctx.has_campaign:
        raise Refused(STALE)
    ends, blocks = (await history.by_keys(ctx, *pressed.args)).records, []
    if ends:
        here = partial(log.find, ctx.connection, ctx.campaign_id, channel=ctx.request.channel)
        records = [*await here(after=ends[0].id - 1, up_to=ends[-1].id), *await here(after=ends[-1].id, first=_LATER)]
        for moment in History(records, ctx.catalogue.events).moments:
            if moment.record.id <= ends[-1].id and showings(moment.event):
                lines = (moment.passage.dice or moment.passage.detail).splitlines()
                blocks.append("\n".join(f"~~{line}~~ (taken back)" if moment.undone else line for line in lines))
    if not any(blocks):
        raise Refused("I have no dice for that post. /fight log has all that I kept.")
    return Reply("\n\n".join(filter(None, blocks)))
