"""Queries on the record of every command."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import RecordRow, UndoRow, columns
from bot.store.tables import fights, records

_ADD = insert(records).inline()
_READABLE = select(*columns(records, RecordRow._fields))
_UNDOABLE = select(*columns(records, UndoRow._fields))


async def add(connection: AsyncConnection, **values: Any) -> None:
    await connection.execute(_ADD, values)


async def undoable(
    connection: AsyncConnection, campaign: str, channel: int, limit: int, before: int | None = None
) -> list[UndoRow]:
    """The newest first, or the newest of those before that record."""
    here = [records.c.campaign_id == campaign, records.c.channel_id == channel, records.c.undo.is_not(None)]
    here += [records.c.id < before] if before else []
    return list(
        map(UndoRow._make, await connection.execute(_UNDOABLE.where(*here).order_by(records.c.id.desc()).limit(limit)))
    )


async def amend(connection: AsyncConnection, record: int, **values: Any) -> None:
    await connection.execute(update(records).where(records.c.id == record).values(**values))


async def drop_undo(connection: AsyncConnection, fight: str) -> None:
    """Nothing in this fight can be undone any more, unless it is live again."""
    is_over = select(fights.c.id).where(fights.c.id == fight, ~fights.c.live).exists()
    kept = (records.c.fight_id == fight, records.c.undo.is_not(None), is_over)
    await connection.execute(update(records).where(*kept).values(undo=None))


async def strike(connection: AsyncConnection, starts: Mapping[int, int | None]) -> None:
    """Strike out each record from that event on, or with None restore it."""
    if starts:
        values = [{"record": record, "struck_from": start} for record, start in starts.items()]
        await connection.execute(update(records).where(records.c.id == bindparam("record")), values)


async def events_of(connection: AsyncConnection, ids: Collection[int]) -> dict[int, str]:
    found = await connection.execute(select(records.c.id, records.c.events).where(records.c.id.in_(ids)))
    return {row.id: row.events for row in found}


async def of_fight(connection: AsyncConnection, fight: str) -> list[RecordRow]:
    return list(
        map(
            RecordRow._make,
            await connection.execute(_READABLE.where(records.c.fight_id == fight).order_by(records.c.id)),
        )
    )


async def of_campaign(connection: AsyncConnection, campaign: str) -> list[RecordRow]:
    return list(
        map(
            RecordRow._make,
            await connection.execute(_READABLE.where(records.c.campaign_id == campaign).order_by(records.c.id)),
        )
    )


async def between(connection: AsyncConnection, campaign: str, channel: int, first: str, last: str) -> list[RecordRow]:
    """The channel's records from the one with the first key to the one with the last."""
    start, end = (select(records.c.id).where(records.c.key == key).scalar_subquery() for key in (first, last))
    query = _READABLE.where(
        records.c.campaign_id == campaign, records.c.channel_id == channel, records.c.id.between(start, end)
    )
    return list(map(RecordRow._make, await connection.execute(query.order_by(records.c.id))))


async def following(
    connection: AsyncConnection, campaign: str, channel: int, after: int, limit: int
) -> list[RecordRow]:
    """The channel's next so many after the record with that id."""
    here = _READABLE.where(records.c.campaign_id == campaign, records.c.channel_id == channel, records.c.id > after)
    return list(map(RecordRow._make, await connection.execute(here.order_by(records.c.id).limit(limit))))


async def by_key(connection: AsyncConnection, campaign: str, key: str) -> RecordRow | None:
    row = (await connection.execute(_READABLE.where(records.c.campaign_id == campaign, records.c.key == key))).first()
    return RecordRow._make(row) if row else None


async def latest(connection: AsyncConnection, campaign: str, channel: int, limit: int) -> list[RecordRow]:
    """The channel's last so many, the oldest first."""
    here = _READABLE.where(records.c.campaign_id == campaign, records.c.channel_id == channel)
    return list(map(RecordRow._make, await connection.execute(here.order_by(records.c.id.desc()).limit(limit))))[::-1]
