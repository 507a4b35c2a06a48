"""Queries on a channel's fights, past and present."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.queries import games, log
from bot.store.rows import FightInCampaign, RecordRow
from bot.store.tables import fights, records


async def fights_in(connection: AsyncConnection, campaign: str, channel: int) -> list[tuple[str, str]]:
    """The `id` and `state` of each, the oldest first."""
    opened = select(func.min(records.c.id)).where(records.c.fight_id == fights.c.id).scalar_subquery()
    here = (fights.c.campaign_id == campaign, fights.c.channel_id == channel)
    found = await connection.execute(select(fights.c.id, fights.c.state).where(*here).order_by(opened))
    return [(row.id, row.state) for row in found]


async def finished(connection: AsyncConnection, campaign: str) -> list[str]:
    """The id of each channel's latest fight, where that is over, in the order in which they ended."""
    ended = select(func.max(records.c.id)).where(records.c.fight_id == fights.c.id).scalar_subquery()
    over = (fights.c.campaign_id == campaign, fights.c.latest_in.is_not(None), ~fights.c.live)
    return list(await connection.scalars(select(fights.c.id).where(*over).order_by(ended)))


async def whole_fight(
    connection: AsyncConnection, campaign: str, channel: int, fight: str
) -> tuple[FightInCampaign, list[RecordRow]] | None:
    """A fight and its records as of one moment, if it belongs to this campaign and channel."""
    row = await games.fight(connection, fight)
    while row is not None and (row.campaign.id, row.fight.channel_id) == (campaign, channel):
        found = await log.of_fight(connection, fight)
        # PostgreSQL shows a reader each new commit, and a count of rolls must agree with the records.
        before, row = row, await games.fight(connection, fight)
        if row is not None and (row.fight.state, row.fight.office) == (before.fight.state, before.fight.office):
            return before, found
    return None
