"""A cursor for aiosqlite that makes fewer trips to its thread.

Each trip costs more than most of the bot's statements do. aiosqlite's own cursor makes one to open and one to close.
"""

from typing import Any, Self

import aiosqlite


class LazyCursor:
    """It opens with its first statement, and is closed only if sqlite3 would not have finished with it anyway."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._opened: Any = None
        self._is_busy = False

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self.close()
        self._opened = await self._connection.execute(sql, parameters)
        self._is_busy = bool(self._opened.description)

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self.close()
        self._opened, self._is_busy = await self._connection.executemany(sql, parameters), True

    async def fetchall(self) -> Any:
        rows, self._is_busy = await self._opened.fetchall(), False
        return rows

    async def close(self) -> None:
        if self._is_busy:
            self._is_busy = False
            await self._opened.close()

    @property
    def description(self) -> Any:
        return self._opened and self._opened.description

    def __getattr__(self, name: str) -> Any:
        """Pass on the rest, such as `rowcount` and `fetchmany`, to aiosqlite's cursor."""
        return getattr(self._opened, name)
