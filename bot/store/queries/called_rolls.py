"""Queries on GMs' calls for rolls."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import CampaignRow, columns
from bot.store.tables import called_rolls as calls
from bot.store.tables import campaigns, channels, characters, deadlines, records


class CallRow(NamedTuple):
    id: str
    campaign_id: str
    channel_id: int
    body: str
    slip: int | None


_SLIP = select(deadlines.c.slip).where(deadlines.c.owner == calls.c.id).scalar_subquery()
_CALL = [*columns(calls, CallRow._fields[:-1]), _SLIP]


async def by_id(connection: AsyncConnection, call: str) -> CallRow | None:
    row = (await connection.execute(select(*_CALL).where(calls.c.id == call))).first()
    return CallRow._make(row) if row else None


async def open_in(connection: AsyncConnection, campaign: str, channel: int) -> list[CallRow]:
    """The channel's open calls, the oldest first."""
    query = select(*_CALL).where(calls.c.campaign_id == campaign, calls.c.channel_id == channel, calls.c.open)
    return list(map(CallRow._make, await connection.execute(query.order_by(calls.c.at, calls.c.id))))


async def open_on(connection: AsyncConnection, guild: int) -> list[tuple[CampaignRow, CallRow]]:
    """The server's open calls, leaving out those whose channel is no longer their campaign's."""
    linked = (channels.c.id == calls.c.home_id) & (channels.c.campaign_id == calls.c.campaign_id)
    query = select(*_CALL, *columns(campaigns, CampaignRow._fields)).select_from(calls.join(campaigns))
    rows = await connection.execute(query.join(channels, linked).where(calls.c.guild_id == guild, calls.c.open))
    return [(CampaignRow._make(row[len(_CALL) :]), CallRow._make(row[: len(_CALL)])) for row in rows]


async def character_bodies(connection: AsyncConnection, ids: Collection[str]) -> list[str]:
    query = select(characters.c.body).where(characters.c.id.in_(ids)).order_by(characters.c.position)
    return list(await connection.scalars(query))


async def add(connection: AsyncConnection, **values: Any) -> None:
    await connection.execute(insert(calls), values)


async def amend(connection: AsyncConnection, call: str, **values: Any) -> None:
    await connection.execute(update(calls).where(calls.c.id == call).values(**values))


async def erase(connection: AsyncConnection, call: str) -> None:
    await connection.execute(delete(calls).where(calls.c.id == call))


async def touched_by_undo(connection: AsyncConnection, campaign: str, channel: int) -> list[CallRow]:
    """The channel's calls that an undo may have changed: the open ones, and any whose last answer is taken back."""
    struck = select(records.c.id).where(records.c.key == calls.c.last_key, records.c.struck_from.is_not(None))
    here = (calls.c.campaign_id == campaign, calls.c.channel_id == channel, or_(calls.c.open, struck.exists()))
    return list(map(CallRow._make, await connection.execute(select(*_CALL).where(*here))))
