"""Queries on forms that are open, or were refused."""

from sqlalchemy import ColumnElement, and_, delete, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import forms


def _hers(guild: int, user: int, action: str) -> ColumnElement[bool]:
    return and_(forms.c.guild_id == guild, forms.c.user_id == user, forms.c.action == action)


async def get(connection: AsyncConnection, guild: int, user: int, action: str) -> str | None:
    body: str | None = await connection.scalar(select(forms.c.body).where(_hers(guild, user, action)))
    return body


async def put(connection: AsyncConnection, guild: int, user: int, action: str, now: int, body: str) -> None:
    insert = sqlite.insert(forms) if connection.dialect.name == "sqlite" else postgresql.insert(forms)
    row = insert.values(guild_id=guild, user_id=user, action=action, at=now, body=body)
    await connection.execute(
        row.on_conflict_do_update(index_elements=forms.primary_key, set_={"at": now, "body": body})
    )


async def remove(connection: AsyncConnection, guild: int, user: int, action: str) -> None:
    await connection.execute(delete(forms).where(_hers(guild, user, action)))


async def remove_older(connection: AsyncConnection, moment: int) -> None:
    await connection.execute(delete(forms).where(forms.c.at < moment))
