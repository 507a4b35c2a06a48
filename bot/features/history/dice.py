"""The Dice button: every face behind a post."""

from bot.features.history.transcript.rolls import showings
from bot.interactions.routes import Answers, Routes
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.referee.documents import decode
from bot.store.queries import log
from bot.voice.messages import ComponentId, Reply
from rules.refusal import Refused

routes = Routes()


@routes.on("dice", reads=True)
async def show_dice(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """The arguments are the keys of the post's first and last commands."""
    if len(pressed.args) != 2 or not ctx.has_campaign:
        raise Refused(STALE)
    blocks = []
    for record in await log.between(ctx.connection, ctx.campaign_id, ctx.request.channel, *pressed.args):
        told = zip(ctx.catalogue.events.decode(record.events), decode(record.told, list[str]), strict=True)
        for index, (event, passage) in enumerate(told):
            lines = [line.removeprefix("-# ") for line in passage.splitlines() if line.startswith("-# ")]
            if record.struck_from is not None and index >= record.struck_from:
                lines = [f"~~{line}~~ (taken back)" for line in lines]
            if showings(event):
                blocks.append("\n".join(lines))
    if not any(blocks):
        raise Refused("I have no dice for that post. /fight log has all that I kept.")
    return Reply("\n\n".join(filter(None, blocks)))
