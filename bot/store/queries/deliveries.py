"""Queries for when delivery does not go smoothly."""

from typing import Any

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import fights, posts, records


async def amend_board(connection: AsyncConnection, fight: str, board: int, /, **values: Any) -> bool:
    """Only if that message is still the fight's board: the fight may have been moved meanwhile."""
    still = update(fights).where(fights.c.id == fight, fights.c.board_id == board)
    return bool((await connection.execute(still.values(**values))).rowcount)


async def amend_post(connection: AsyncConnection, post: int, body: str) -> None:
    await connection.execute(update(posts).where(posts.c.id == post).values(body=body))


async def is_recorded(connection: AsyncConnection, key: str) -> bool:
    return await connection.scalar(select(records.c.id).where(records.c.key == key)) is not None
