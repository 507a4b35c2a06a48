"""Queries on who may found a campaign on a server."""

from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import upsert
from bot.store.tables import founders


class Founders(NamedTuple):
    """A server's managers, and the members of this role if there is one."""

    role: int | None


async def get(connection: AsyncConnection, guild: int) -> Founders | None:
    """Who may found a campaign on this server. None means anyone."""
    row = (await connection.execute(select(founders.c.role_id).where(founders.c.guild_id == guild))).first()
    return Founders(row.role_id) if row else None


async def put(connection: AsyncConnection, guild: int, who: Founders | None) -> None:
    if who is None:
        await connection.execute(delete(founders).where(founders.c.guild_id == guild))
    else:
        await upsert(connection, founders, guild_id=guild, role_id=who.role)
