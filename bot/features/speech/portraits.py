"""Setting and removing a character's portrait."""

from bot.referee import naming
from bot.referee.context import CommandContext
from bot.store.queries import portraits
from bot.voice.markup import bold
from bot.voice.messages import Reply
from rules.refusal import Refused


async def set_portrait(ctx: CommandContext, as_: str | None, png: bytes | None) -> Reply:
    """None removes it."""
    sheet = naming.character(ctx, as_)
    if not await portraits.remove(ctx.connection, sheet.id) and png is None:
        raise Refused(f"{sheet.name} has no portrait to remove. The file option gives one.")
    if ctx.scene.place_of(sheet):
        ctx.latest.bookkeeping.board = ""
    if png is None:
        return Reply(f"{bold(sheet.name)} has a monogram again. Posts already made keep the old picture.")
    await portraits.add(ctx.connection, ctx.campaign_id, sheet.id, png)
    return Reply(f"That is now the portrait of {bold(sheet.name)}.", files={"portrait.png": png})
