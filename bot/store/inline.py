"""SQLite's writer, with fewer trips to its thread.

aiosqlite makes three or four trips for a statement, and they cost more than the statement does.
Only a commit waits for the disk, so only that need make one. The loop can then answer the last command meanwhile.
This leans on the driver's private names, so pyproject.toml holds it to one minor version.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import aiosqlite

# These can touch thousands of rows: erasing a campaign, and extending every deadline after an outage.
_LONG = ("DELETE FROM campaigns", "UPDATE fights SET due_at=(fights.due_at +")


class Writer(aiosqlite.Connection):
    def __init__(self, database: str, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, database, **options), iter_chunk_size=64)
        # As SQLAlchemy does for its own, so that one left open cannot keep the process alive.
        self._thread.daemon = True
        # Set by a trip until it returns. One that is cancelled may leave the thread at work.
        self._away = False

    @contextmanager
    def _impatient(self) -> Iterator[None]:
        [usual] = self._conn.execute("PRAGMA busy_timeout").fetchone()
        self._conn.execute("PRAGMA busy_timeout=0")
        try:
            yield
        finally:
            self._conn.execute(f"PRAGMA busy_timeout={usual}")

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        of_a_statement = fn.__name__ == "cursor" or isinstance(getattr(fn, "__self__", None), sqlite3.Cursor)
        sql = args[0] if args and isinstance(args[0], str) else ""
        if of_a_statement and not (sql.startswith(_LONG) or self._away):
            if self.in_transaction or fn.__name__ == "cursor":
                return fn(*args, **kwargs)
            if sql.startswith("BEGIN"):
                # If another program has the lock, the thread waits for it.
                with suppress(sqlite3.OperationalError), self._impatient():
                    return fn(*args, **kwargs)
        self._away = True
        result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        self._away = False
        return result
