"""The bare transaction that commands are compared with: read a 3 KB row, update it, insert four rows, commit.

It runs through SQLAlchemy and aiosqlite as they come, or in raw `sqlite3`. Its settings are read from the bot's own
connection (WAL, `synchronous=FULL`), so it is exactly as durable.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, Integer, MetaData, Table, Text, bindparam, event, insert, select, update
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.store.database import Database

ROWS = 1000
_NOTE = "n" * 200
_SETTINGS = ("journal_mode", "synchronous", "foreign_keys", "secure_delete", "wal_autocheckpoint", "cache_size")

_metadata = MetaData()
_states = Table("states", _metadata, Column("id", Integer, primary_key=True), Column("body", Text))
_notes = Table("notes", _metadata, Column("id", Integer, primary_key=True), Column("body", Text))
_READ = select(_states.c.body).where(_states.c.id == bindparam("row"))
_WRITE = update(_states).where(_states.c.id == bindparam("row"))
_ADD = insert(_notes)


async def settings_of(database: Database) -> list[str]:
    """Asked of the bot's own connection, so that the baseline is exactly as durable."""
    async with database.writing() as connection:
        return [f"PRAGMA {name}={(await connection.exec_driver_sql(f'PRAGMA {name}')).scalar()}" for name in _SETTINGS]


def _changed(body: str) -> str:
    # SQLite does not write a page that is unchanged.
    return body[1:] + body[0]


def _create(path: Path, settings: list[str]) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    for statement in (*settings, "BEGIN"):
        connection.execute(statement)
    for name in _metadata.tables:
        connection.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, body TEXT)")
    connection.executemany("INSERT INTO states VALUES (?, ?)", [(row, "0123456789" * 300) for row in range(ROWS)])
    connection.execute("COMMIT")
    return connection


class Bare:
    """Through SQLAlchemy and aiosqlite. Like the bot, it has one writer, a queue for it, and ready-built statements."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine, self._turn = engine, asyncio.Lock()

    async def transact(self, number: int) -> None:
        row = number % ROWS
        async with self._turn, self._engine.begin() as connection:
            body = (await connection.execute(_READ, {"row": row})).scalar_one()
            await connection.execute(_WRITE, {"row": row, "body": _changed(body)})
            await connection.execute(_ADD, [{"body": _NOTE}] * 4)


@asynccontextmanager
async def bare(path: Path, settings: list[str]) -> AsyncIterator[Bare]:
    _create(path, settings).close()
    engine = create_async_engine(f"sqlite+aiosqlite:///{path}", pool_size=1, pool_reset_on_return=None)

    @event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None
        with closing(connection.cursor()) as cursor:
            for statement in settings:
                cursor.execute(statement)

    @event.listens_for(engine.sync_engine, "begin")
    def start(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    try:
        await (ready := Bare(engine)).transact(0)
        yield ready
    finally:
        await engine.dispose()


class Raw:
    """Through sqlite3 alone, with no thread."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    async def transact(self, number: int) -> None:
        connection, row = self._connection, number % ROWS
        connection.execute("BEGIN IMMEDIATE")
        (body,) = connection.execute("SELECT body FROM states WHERE id = ?", (row,)).fetchone()
        connection.execute("UPDATE states SET body = ? WHERE id = ?", (_changed(body), row))
        connection.executemany("INSERT INTO notes (body) VALUES (?)", [(_NOTE,)] * 4)
        connection.execute("COMMIT")


@asynccontextmanager
async def raw(path: Path, settings: list[str]) -> AsyncIterator[Raw]:
    with closing(_create(path, settings)) as connection:
        yield Raw(connection)
