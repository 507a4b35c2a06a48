"""Setting a character's portrait, and removing it with its character or its player."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.channel import board
from bot.referee import naming
from bot.referee.context import CommandContext
from bot.referee.documents import CharacterRecord, decode
from bot.referee.plugins import Plugin
from bot.store.queries import games, portraits
from bot.voice.markup import bold
from bot.voice.messages import Reply
from rules.refusal import Refused
from rules.state import Sheet


async def set_portrait(ctx: CommandContext, as_: str | None, png: bytes | None) -> Reply:
    """Store a portrait, or with None remove it."""
    sheet = naming.character(ctx, as_)
    if not await portraits.remove(ctx.connection, sheet.id) and png is None:
        raise Refused(f"{sheet.name} has no portrait to remove. The file option gives one.")
    if ctx.scene.place_of(sheet):
        board.redraw(ctx)
    if png is None:
        return Reply(f"{bold(sheet.name)} has a monogram again. Posts already made keep the old picture.")
    await portraits.add(ctx.connection, ctx.campaign_id, sheet.id, png)
    return Reply(f"That is now the portrait of {bold(sheet.name)}.", files={"portrait.png": png})


class PortraitsPlugin(Plugin):
    async def after_play(self) -> None:
        """Remove the portrait of anyone whom this command has taken out of the campaign altogether."""
        ctx, scene = self.ctx, self.ctx.scene
        for character in ctx.open.cast_rows.keys() - scene.cast.keys() - ctx.retired.keys():
            # An NPC whose keeping is undone is still in the fight.
            if not (scene.fight and (place := scene.fight.get(character)) and place.sheet.is_npc):
                await portraits.remove(ctx.connection, character)


async def erase(connection: AsyncConnection, campaign: str, member: int) -> None:
    for row in await games.cast(connection, campaign):
        if decode(decode(row.body, CharacterRecord).sheet, Sheet).player == member:
            await portraits.remove(connection, row.id)
