"""Queries on the record of every command."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.queries.games import AnyRow
from bot.store.tables import records

_ADD = insert(records).inline()
_READABLE = select(*(column for column in records.c if column.name not in ("undo", "reply")))


async def add(connection: AsyncConnection, **values: Any) -> None:
    await connection.execute(_ADD, values)


async def undoable(connection: AsyncConnection, campaign: str, channel: int, limit: int) -> Sequence[AnyRow]:
    """The newest first."""
    here = (records.c.campaign_id == campaign, records.c.channel_id == channel, records.c.undo.is_not(None))
    return (await connection.execute(select(records).where(*here).order_by(records.c.id.desc()).limit(limit))).all()


async def amend(connection: AsyncConnection, record: int, **values: Any) -> None:
    await connection.execute(update(records).where(records.c.id == record).values(**values))


async def of_fight(connection: AsyncConnection, fight: str) -> Sequence[AnyRow]:
    return (await connection.execute(_READABLE.where(records.c.fight_id == fight).order_by(records.c.id))).all()


async def of_campaign(connection: AsyncConnection, campaign: str) -> Sequence[AnyRow]:
    return (await connection.execute(_READABLE.where(records.c.campaign_id == campaign).order_by(records.c.id))).all()
