"""Queries for when delivery does not go smoothly."""

from typing import Any

from sqlalchemy import and_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import campaigns, fights, posts, records


async def amend_board(connection: AsyncConnection, fight: str, board: int, /, **values: Any) -> bool:
    """Only if that message is still the fight's board: the fight may have been moved meanwhile."""
    still = update(fights).where(fights.c.id == fight, fights.c.board_id == board)
    return bool((await connection.execute(still.values(**values))).rowcount)


async def amend_post(connection: AsyncConnection, post: int, body: str) -> None:
    await connection.execute(update(posts).where(posts.c.id == post).values(body=body))


async def campaign_and_fight(connection: AsyncConnection, campaign: str, channel: int) -> tuple[str, str | None]:
    """The campaign's `body`, and the `state` of the channel's live fight if it has one."""
    live = and_(fights.c.campaign_id == campaigns.c.id, fights.c.latest_in == channel, fights.c.live)
    query = select(campaigns.c.body, fights.c.state).select_from(campaigns.outerjoin(fights, live))
    row = (await connection.execute(query.where(campaigns.c.id == campaign))).one()
    return row.body, row.state


async def is_recorded(connection: AsyncConnection, key: str) -> bool:
    return await connection.scalar(select(records.c.id).where(records.c.key == key)) is not None
