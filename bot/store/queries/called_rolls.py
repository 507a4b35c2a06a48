"""Queries on GMs' calls for rolls."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import CampaignRow, columns
from bot.store.shards import Shards
from bot.store.tables import called_rolls as calls
from bot.store.tables import campaigns, channels, characters, records


class CallRow(NamedTuple):
    id: str
    campaign_id: str
    channel_id: int
    body: str
    slip: int


class DueCall(NamedTuple):
    id: str
    guild_id: int
    channel_id: int
    home_id: int
    due_at: int


class CallRecord(NamedTuple):
    """A command that made or answered a call."""

    events: str
    told: str
    struck_from: int | None
    can_be_undone: bool


_AT_ONCE = 1
_CALL = columns(calls, CallRow._fields)


async def by_id(connection: AsyncConnection, call: str) -> CallRow | None:
    row = (await connection.execute(select(*_CALL).where(calls.c.id == call))).first()
    return CallRow._make(row) if row else None


async def open_in(connection: AsyncConnection, campaign: str, channel: int) -> list[CallRow]:
    """The oldest first."""
    query = select(*_CALL).where(calls.c.campaign_id == campaign, calls.c.channel_id == channel, calls.c.open)
    return list(map(CallRow._make, await connection.execute(query.order_by(calls.c.at, calls.c.id))))


async def open_on(connection: AsyncConnection, guild: int) -> list[tuple[CampaignRow, CallRow]]:
    """Leaves out those whose channel is no longer their campaign's."""
    linked = (channels.c.id == calls.c.home_id) & (channels.c.campaign_id == calls.c.campaign_id)
    query = select(*_CALL, *columns(campaigns, CampaignRow._fields)).select_from(calls.join(campaigns))
    rows = await connection.execute(query.join(channels, linked).where(calls.c.guild_id == guild, calls.c.open))
    return [(CampaignRow._make(row[len(_CALL) :]), CallRow._make(row[: len(_CALL)])) for row in rows]


async def records_of(connection: AsyncConnection, keys: Collection[str]) -> dict[str, CallRecord]:
    """By key, the oldest first."""
    wanted = (records.c.key, records.c.events, records.c.told, records.c.struck_from, records.c.undo.is_not(None))
    rows = await connection.execute(select(*wanted).where(records.c.key.in_(keys)).order_by(records.c.id))
    return {row[0]: CallRecord._make(row[1:]) for row in rows}


async def character_bodies(connection: AsyncConnection, ids: Collection[str]) -> list[str]:
    query = select(characters.c.body).where(characters.c.id.in_(ids)).order_by(characters.c.position)
    return list(await connection.scalars(query))


async def add(connection: AsyncConnection, **values: Any) -> None:
    await connection.execute(insert(calls), values)


async def amend(connection: AsyncConnection, call: str, **values: Any) -> None:
    await connection.execute(update(calls).where(calls.c.id == call).values(**values))


async def erase(connection: AsyncConnection, call: str) -> None:
    await connection.execute(delete(calls).where(calls.c.id == call))


async def stop_in(connection: AsyncConnection, guild: int, channel: int) -> None:
    """The channel is gone, so nobody can answer, and nobody is late."""
    here = (calls.c.guild_id == guild, calls.c.open, calls.c.channel_id == channel)
    await connection.execute(update(calls).where(*here).values(open=False, due_at=None))


async def suspend(connection: AsyncConnection, guild: int) -> None:
    await connection.execute(update(calls).where(calls.c.guild_id == guild, calls.c.open).values(due_at=None))


async def resume(connection: AsyncConnection, guild: int, seconds: int) -> None:
    """Their deadlines are extended by the time for which they were suspended."""
    suspended = update(calls).where(calls.c.guild_id == guild, calls.c.open)
    await connection.execute(suspended.values(due_at=_AT_ONCE, slip=calls.c.slip + seconds))


async def wake_open(connection: AsyncConnection, campaign: str, now: int) -> None:
    """Make the campaign's open calls due now, so that they are looked at again."""
    await connection.execute(update(calls).where(calls.c.campaign_id == campaign, calls.c.open).values(due_at=now))


async def wake_undone(connection: AsyncConnection, campaign: str, channel: int, now: int) -> bool:
    """The same for those of the channel that an undo may have changed. Returns whether there are any."""
    struck = select(records.c.id).where(records.c.key == calls.c.last_key, records.c.struck_from.is_not(None))
    here = (calls.c.campaign_id == campaign, calls.c.channel_id == channel, or_(calls.c.open, struck.exists()))
    return (await connection.execute(update(calls).where(*here).values(due_at=now))).rowcount > 0


async def soonest(connection: AsyncConnection, shards: Shards, but: Sequence[str], limit: int) -> list[DueCall]:
    wanted = select(*columns(calls, DueCall._fields))
    due = wanted.where(calls.c.due_at.is_not(None), shards.own(calls.c.guild_id), calls.c.id.not_in(but))
    return list(map(DueCall._make, await connection.execute(due.order_by(calls.c.due_at).limit(limit))))


async def extend(connection: AsyncConnection, shards: Shards, seconds: int, *, edit_posts: bool) -> None:
    """A call that is left due at once takes up the extension, and edits its post to show it."""
    waiting = update(calls).where(calls.c.due_at.is_not(None), shards.own(calls.c.guild_id))
    due_at = _AT_ONCE if edit_posts else calls.c.due_at + seconds
    await connection.execute(waiting.values(due_at=due_at, slip=calls.c.slip + seconds))
