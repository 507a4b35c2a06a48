"""Queries on forms that are open, or were refused."""

from sqlalchemy import ColumnElement, and_, delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import upsert
from bot.store.tables import forms


def _own(guild: int, user: int, action: str) -> ColumnElement[bool]:
    return and_(forms.c.guild_id == guild, forms.c.user_id == user, forms.c.action == action)


async def get(connection: AsyncConnection, guild: int, user: int, action: str) -> str | None:
    body: str | None = await connection.scalar(select(forms.c.body).where(_own(guild, user, action)))
    return body


async def put(connection: AsyncConnection, guild: int, user: int, action: str, now: int, body: str) -> None:
    await upsert(connection, forms, guild_id=guild, user_id=user, action=action, at=now, body=body)


async def remove(connection: AsyncConnection, guild: int, user: int, action: str) -> None:
    await connection.execute(delete(forms).where(_own(guild, user, action)))


async def remove_older(connection: AsyncConnection, moment: int) -> None:
    await connection.execute(delete(forms).where(forms.c.at < moment))
