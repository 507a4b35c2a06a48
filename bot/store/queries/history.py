"""Queries on a channel's fights, past and present."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.queries import games, log
from bot.store.queries.games import AnyRow
from bot.store.tables import fights, records


async def fights_in(connection: AsyncConnection, campaign: str, channel: int) -> Sequence[AnyRow]:
    """The `id` and `state` of each, the oldest first."""
    opened = select(func.min(records.c.id)).where(records.c.fight_id == fights.c.id).scalar_subquery()
    here = (fights.c.campaign_id == campaign, fights.c.channel_id == channel)
    return (await connection.execute(select(fights.c.id, fights.c.state).where(*here).order_by(opened))).all()


async def whole_fight(
    connection: AsyncConnection, campaign: str, channel: int, fight: str
) -> tuple[AnyRow, Sequence[AnyRow]] | None:
    """A fight and its records as of one moment, if it belongs to this campaign and channel."""
    row = await games.fight(connection, fight)
    while row is not None and (row.campaign, row.channel_id) == (campaign, channel):
        found = await log.of_fight(connection, fight)
        # PostgreSQL shows a reader each new commit, and a count of rolls must agree with the records.
        before, row = row, await games.fight(connection, fight)
        if row is not None and (row.state, row.office) == (before.state, before.office):
            return before, found
    return None
