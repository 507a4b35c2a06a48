"""A fight whose stored row cannot be decoded. It stops its own channel, and no other, until it is set aside."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import DecodeError, Struct

from bot.referee.context import CommandContext
from bot.referee.documents import FightState, decode
from bot.store.queries import games
from bot.voice.messages import Button, ComponentId
from rules.refusal import Refused


class UnreadableFight(Refused):
    def __init__(self, fight: str) -> None:
        super().__init__(
            "My record of this channel's fight is damaged, and I cannot read it. Whoever hosts me may be able to "
            "restore it. Or a GM can set it aside for good: that ends it, keeps its log, and frees its characters."
        )
        self.button = Button("Set it aside", ComponentId("aside", fight), "danger")


class _Named(Struct):
    name: str = ""


def fight_name(state: str) -> str:
    """From `fights.state`. Empty if even that much cannot be read."""
    try:
        return decode(decode(state, FightState).fight, _Named).name
    except DecodeError:
        return ""


@asynccontextmanager
async def loaded(ctx: CommandContext, *, writes: bool) -> AsyncIterator[None]:
    """Load the context for the work inside. Beside an unreadable fight, that may only read, or close the campaign."""
    if (fight := await _load(ctx)) is None:
        yield
        return
    try:
        yield
    except Refused as refused:
        # Its advice would suppose that there is no fight here.
        raise UnreadableFight(fight) from refused
    if writes and ctx.has_campaign:
        raise UnreadableFight(fight)


async def _load(ctx: CommandContext) -> str | None:
    """Returns the id of the channel's fight if it had to be left out."""
    try:
        await ctx.load()
    except DecodeError:
        if not (ctx.has_campaign and ctx.rows and ctx.rows.fight and ctx.fight_record is None):
            raise
        fight, ctx.rows = ctx.rows.fight.id, ctx.rows._replace(fight=None)
        ctx.cast_rows = {row.id: row for row in await games.cast(ctx.connection, ctx.campaign_id)}
        for row in ctx.cast_rows.values():
            ctx.set_character(row.id, row.body)
        return fight
    return None
