"""The Dice button: every face behind a post."""

from bot.features.history.replaced import happenings
from bot.features.history.transcript.rolls import showings
from bot.interactions.routes import Answers, Routes
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.store.queries import log
from bot.voice.messages import ComponentId, Reply
from rules.refusal import Refused

# How many commands after the post's are looked through, for one that replaced a roll.
_LATER = 50

routes = Routes()


@routes.on("dice", reads=True)
async def show_dice(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """The arguments are the keys of the post's first and last commands."""
    if len(pressed.args) != 2 or not ctx.has_campaign:
        raise Refused(STALE)
    here = ctx.connection, ctx.campaign_id, ctx.request.channel
    records = await log.between(*here, *pressed.args)
    later = await log.following(*here, records[-1].id, _LATER) if records else []
    keys, blocks = {record.key for record in records}, []
    for one in happenings([*records, *later], ctx.catalogue.events):
        if one.key in keys and showings(one.event):
            lines = [line.removeprefix("-# ") for line in one.passage.splitlines() if line.startswith("-# ")]
            blocks.append("\n".join(f"~~{line}~~ (taken back)" if one.undone else line for line in lines))
    if not any(blocks):
        raise Refused("I have no dice for that post. /fight log has all that I kept.")
    return Reply("\n\n".join(filter(None, blocks)))
