"""SQLite's writer, with fewer trips to its thread.

aiosqlite makes three or four trips for a statement, and they cost more than the statement does.
Only beginning and ending a transaction can wait, for the lock or the disk, so only those need make one.
This leans on the driver's private names, so pyproject.toml holds it to one minor version.
"""

import sqlite3
from collections.abc import Callable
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

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        of_a_statement = fn.__name__ == "cursor" or isinstance(getattr(fn, "__self__", None), sqlite3.Cursor)
        is_long = bool(args) and isinstance(args[0], str) and args[0].startswith(_LONG)
        if of_a_statement and not (is_long or self._away) and (self.in_transaction or fn.__name__ == "cursor"):
            return fn(*args, **kwargs)
        self._away = True
        result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        self._away = False
        return result
