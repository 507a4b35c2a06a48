"""Opening the database, and its transactions."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from filelock import BaseFileLock
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import StoreError, Unavailable
from bot.store import engines, faults, schema
from bot.store.maintenance import process_lock, snapshots
from bot.store.maintenance.sqlite_upkeep import SqliteUpkeep
from bot.store.queries import metadata
from bot.store.url import read_url, shown

__all__ = ["Database", "StoreError", "last_heartbeat", "read_url"]

log = logging.getLogger(__name__)


class Database:
    """The bot's database. The bot calls `open`; a tool that works beside a running bot only reads, and closes it."""

    def __init__(self, url: str) -> None:
        self.url = read_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._readers = engines.for_reading(self.url)
        self._writers = engines.for_writing(self.url)
        self._upkeep = SqliteUpkeep(self.path, self._writers) if self.is_sqlite else None
        self._claim: BaseFileLock | None = None
        # SQLite has one writer. A fair queue here is quicker than its own busy-waiting, and never times out.
        self._turn = asyncio.Lock()
        # Called whenever the disk or the server fails a transaction.
        self.on_outage: Callable[[], None] = lambda: None

    def __str__(self) -> str:
        return shown(self.url)

    @property
    def path(self) -> Path:
        return Path(self.url.database or "")

    async def open(self) -> Self:
        """Claim it, and create or migrate it."""
        try:
            with faults.explained(f"The database {self} cannot be opened"):
                if self.is_sqlite and self._claim is None:
                    self._claim = process_lock.claim(self.path)
                if (revision := await self.revision()) not in (None, newest := schema.revisions()[0]):
                    self._keep_a_copy(newest)
                    log.info("Upgrading the database from schema %s to %s", revision, newest)
                async with self.migrating():
                    pass
                if self._upkeep and revision:
                    await self._upkeep.catch_up()
        except BaseException:
            await self.close()
            raise
        return self

    def _keep_a_copy(self, newest: str) -> None:
        if self.is_sqlite:
            # One name for each schema, so that an upgrade that fails again and again cannot fill the disk.
            backup = snapshots.folder_for(self.path) / f"{self.path.stem}-before-{newest}.db"
            with faults.explained(f"The database was not upgraded, because it could not be backed up to {backup}"):
                snapshots.take(self.path, backup)
            log.info("Backed up the database to %s", backup)

    async def close(self) -> None:
        try:
            await self._readers.dispose()
            await self._writers.dispose()
        finally:
            if self._claim:
                self._claim.release()
                self._claim = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def revision(self) -> str | None:
        """Its schema, or None if it has yet to be created. Asking creates and changes nothing."""
        with faults.explained(f"The database {self} cannot be read"):
            if self.is_sqlite and not self.path.is_file():
                return None
            async with self.reading() as connection:
                return await connection.run_sync(schema.revision_of)

    @asynccontextmanager
    async def migrating(self) -> AsyncIterator[AsyncConnection]:
        """A transaction that begins by bringing the schema up to date. Only one process has it at a time."""
        engine = engines.for_migrating(self.url)
        try:
            async with engine.begin() as connection:
                await connection.run_sync(schema.migrate)
                yield connection
        finally:
            await engine.dispose()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        try:
            if self._upkeep:
                async with self._turn:
                    async with self._writers.begin() as connection:
                        yield connection
                    await self._upkeep.tidy()
            else:
                async with self._writers.begin() as connection:
                    yield connection
        except (DBAPIError, ConnectionError, Unavailable) as error:
            self._blame(error)
            raise

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        try:
            async with self._readers.connect() as connection:
                yield connection
        except (DBAPIError, ConnectionError, Unavailable) as error:
            self._blame(error)
            raise

    def _blame(self, error: Exception) -> None:
        if reason := faults.reason_for(error):
            # One damaged page may fail one fight for ever, and must not stop the others' deadlines.
            if reason != faults.DAMAGED:
                self.on_outage()
            raise Unavailable(reason, faults.original(error)) from error


async def last_heartbeat(url: str) -> float | None:
    async with Database(url) as database:
        if await database.revision() is None:
            return None
        with faults.explained(f"The database {database} cannot be read"):
            async with database.reading() as connection:
                return max((await metadata.heartbeats(connection)).values(), default=None)
