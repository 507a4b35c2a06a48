"""Opening the database, and its transactions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.store import notes
from bot.store.errors import StoreError
from bot.store.schema import migrate

__all__ = ["Database", "StoreError", "last_heartbeat", "read_url"]

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}


def read_url(text: str) -> URL:
    """A SQLite or PostgreSQL URL with any driver or none, or the path of a SQLite file."""
    try:
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise StoreError("The database URL must be a file's path, sqlite:///PATH or postgresql://...") from None


class Database:
    def __init__(self, url: str) -> None:
        self.url = read_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._readers = self._engine("BEGIN", 4)
        self._writers = self._engine("BEGIN IMMEDIATE", 1) if self.is_sqlite else self._engine("", 10)
        # SQLite has one writer. A fair queue here is quicker than its own busy-waiting, and never times out.
        self._turn = asyncio.Lock()

    @property
    def path(self) -> Path:
        return Path(self.url.database or "")

    def _engine(self, begin: str, size: int) -> AsyncEngine:
        if not self.is_sqlite:
            return create_async_engine(self.url, pool_size=size, max_overflow=0, pool_timeout=600, pool_pre_ping=True)
        engine = create_async_engine(
            self.url, pool_size=size, max_overflow=0, pool_timeout=600, pool_reset_on_return=None
        )

        @event.listens_for(engine.sync_engine, "connect")
        def prepare(connection: Any, _: object) -> None:
            # The driver would begin only at the first write, leaving the read outside the transaction.
            connection.isolation_level = None
            cursor = connection.cursor()
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=FAST"):
                cursor.execute(f"PRAGMA {pragma}")
            cursor.close()

        @event.listens_for(engine.sync_engine, "begin")
        def start(connection: Connection) -> None:
            connection.exec_driver_sql(begin)

        return engine

    async def open(self) -> Self:
        """Create or migrate it."""
        try:
            if self.is_sqlite:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            async with self.writing() as connection:
                await connection.run_sync(migrate)
        except (DBAPIError, OSError) as error:
            await self.close()
            raise StoreError(f"The database {self.url} cannot be opened: {getattr(error, 'orig', error)}") from error
        except StoreError:
            await self.close()
            raise
        return self

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        if self.is_sqlite:
            async with self._turn, self._writers.begin() as connection:
                yield connection
        else:
            async with self._writers.begin() as connection:
                yield connection

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        async with self._readers.connect() as connection:
            yield connection


async def last_heartbeat(url: str) -> float | None:
    database = Database(url)
    try:
        if database.is_sqlite and not database.path.exists():
            return None
        async with database.reading() as connection:
            if not await connection.run_sync(lambda sync: inspect(sync).has_table("notes")):
                return None
            return max((await notes.heartbeats(connection)).values(), default=None)
    except DBAPIError as error:
        raise StoreError(f"The database {database.url} cannot be read: {error.orig}") from error
    finally:
        await database.close()
