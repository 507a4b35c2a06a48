"""Keeping a SQLite file's write-ahead log short, and leaving nothing of an erased campaign on the disk."""

import logging
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Delete, event, insert
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.tables import campaigns, notes

# In bytes. SQLite keeps the log near 4 MB by itself, but only if there are moments when nobody is reading.
LIMIT = 16 << 20
# Rewriting a larger file would keep commands waiting, so it is left until the next start.
SMALL_FILE = 64 << 20
# Seconds between attempts that hold up commands.
REST = 30.0
SCRAPS = "scraps"
_PATIENCE_MS = 250
_USUAL_PATIENCE_MS = 5000

log = logging.getLogger(__name__)


class SqliteUpkeep:
    """Empties the log, and rewrites the file after an erasure, since SQLite leaves scraps of rows that it moved."""

    def __init__(self, database: Path, writers: AsyncEngine) -> None:
        self._database, self._log = database, Path(f"{database}-wal")
        self._writers = writers
        self._erased = self._scraps = False
        self._next_emptying = self._next_rewrite = 0.0
        event.listen(writers.sync_engine, "after_execute", self._notice)

    def _notice(self, connection: Connection, statement: object, *_: object) -> None:
        if isinstance(statement, Delete) and statement.table is campaigns:
            connection.execute(insert(notes).prefix_with("OR IGNORE").values(key=SCRAPS, value=""))
            self._erased = self._scraps = True

    async def catch_up(self) -> None:
        """Do what an earlier run left undone."""
        self._scraps = True
        await self.tidy(starting=True)

    async def tidy(self, *, starting: bool = False) -> None:
        """Call it between write transactions. It never raises, since the command before it is committed."""
        try:
            if self._scraps and time.monotonic() >= self._next_rewrite:
                self._scraps = False
                if starting or self._database.stat().st_size <= SMALL_FILE:
                    await self._rewrite()
            if (self._erased or self._log.stat().st_size > LIMIT) and time.monotonic() >= self._next_emptying:
                await self._empty()
        except FileNotFoundError:
            pass
        except (sqlite3.Error, DBAPIError, OSError) as error:
            log.warning("The database could not be tidied: %s", error)
            self._next_emptying = time.monotonic() + REST

    async def _rewrite(self) -> None:
        async with self._driver() as driver:
            if await driver.execute_fetchall("SELECT 1 FROM notes WHERE key = ?", [SCRAPS]):
                await driver.execute_fetchall("VACUUM")
                await driver.execute_fetchall("DELETE FROM notes WHERE key = ?", [SCRAPS])
                self._erased, self._next_rewrite = True, time.monotonic() + REST

    async def _empty(self) -> None:
        async with self._driver() as driver:
            await driver.execute_fetchall(f"PRAGMA busy_timeout={_PATIENCE_MS}")
            try:
                [(busy, _, _)] = await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await driver.execute_fetchall(f"PRAGMA busy_timeout={_USUAL_PATIENCE_MS}")
        if busy:
            # A long reader, such as a backup, is in the way.
            self._next_emptying = time.monotonic() + REST
        else:
            self._erased = False

    @asynccontextmanager
    async def _driver(self) -> AsyncIterator[Any]:
        """aiosqlite's own connection, since this work cannot be inside a transaction."""
        async with self._writers.connect() as connection:
            yield (await connection.get_raw_connection()).driver_connection
