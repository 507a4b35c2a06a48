"""Queries on characters' portraits."""

from collections.abc import Mapping

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import portraits


async def by_name(connection: AsyncConnection, names: Mapping[str, str]) -> dict[str, bytes]:
    """The portraits of those who have one. `names` are by id."""
    found = await connection.execute(select(portraits.c.id, portraits.c.png).where(portraits.c.id.in_(names)))
    return {names[row.id]: row.png for row in found}


async def add(connection: AsyncConnection, campaign: str, character: str, png: bytes) -> None:
    await connection.execute(insert(portraits).values(id=character, campaign_id=campaign, png=png))


async def remove(connection: AsyncConnection, character: str) -> bool:
    """Remove a character's portrait. Returns whether there was one."""
    return bool((await connection.execute(delete(portraits).where(portraits.c.id == character))).rowcount)
