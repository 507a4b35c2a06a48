"""Queries on who may found a campaign on a server."""

from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import founders


class Founders(NamedTuple):
    """A server's managers, and the members of this role if there is one."""

    role: int | None


async def get(connection: AsyncConnection, guild: int) -> Founders | None:
    """None means anyone."""
    row = (await connection.execute(select(founders.c.role_id).where(founders.c.guild_id == guild))).first()
    return Founders(row.role_id) if row else None


async def put(connection: AsyncConnection, guild: int, who: Founders | None) -> None:
    if who is None:
        await connection.execute(delete(founders).where(founders.c.guild_id == guild))
        return
    insert = sqlite.insert(founders) if connection.dialect.name == "sqlite" else postgresql.insert(founders)
    row = insert.values(guild_id=guild, role_id=who.role)
    await connection.execute(row.on_conflict_do_update(index_elements=["guild_id"], set_={"role_id": who.role}))
