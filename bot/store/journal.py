"""Emptying SQLite's write-ahead log when it is too long, or still holds an erased campaign."""

import logging
import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import Delete, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.tables import campaigns

# In bytes. SQLite keeps it near 4 MB by itself, but only if there are moments when nobody is reading.
LIMIT = 16 << 20
# Seconds to leave it after a long reader, such as a backup, was in the way.
REST = 30.0
_PATIENCE_MS = 250
_USUAL_PATIENCE_MS = 5000

log = logging.getLogger(__name__)


class Journal:
    def __init__(self, database: Path, writers: AsyncEngine) -> None:
        self._path = Path(f"{database}-wal")
        self._writers = writers
        self._holds_erased = False
        self._resting_until = 0.0
        event.listen(writers.sync_engine, "after_execute", self._notice)

    def _notice(self, _: object, statement: object, *rest: object) -> None:
        if isinstance(statement, Delete) and statement.table is campaigns:
            self._holds_erased = True

    async def tidy(self) -> None:
        """Call it between write transactions. It never raises, since the command before it is committed."""
        try:
            wanted = self._holds_erased or self._path.stat().st_size > LIMIT
            if not wanted or time.monotonic() < self._resting_until:
                return
            if await self._empty():
                self._holds_erased = False
                return
        except FileNotFoundError:
            return
        except (sqlite3.Error, DBAPIError, OSError) as error:
            log.warning("The database's log could not be emptied: %s", error)
        self._resting_until = time.monotonic() + REST

    async def _empty(self) -> bool:
        async with self._writers.connect() as connection:
            # The driver's own connection, since a checkpoint cannot be inside a transaction.
            driver: Any = (await connection.get_raw_connection()).driver_connection
            await driver.execute_fetchall(f"PRAGMA busy_timeout={_PATIENCE_MS}")
            try:
                [(busy, _, _)] = await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await driver.execute_fetchall(f"PRAGMA busy_timeout={_USUAL_PATIENCE_MS}")
        return not busy
