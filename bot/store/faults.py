"""Telling a failed disk or server from a bug, and saying so plainly."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from bot.errors import StoreError, Unavailable

FULL = "the disk may be full"
READ_ONLY = "the file, its folder or the disk is read-only"
UNREACHABLE = "the database server cannot be reached"
DAMAGED = "the file is damaged, and needs restoring from a backup"

_SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened, or its folder is read-only",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: "the file is not a database",
    sqlite3.SQLITE_BUSY: "another program is holding the file",
}
# By the start of the SQLSTATE.
_POSTGRES = {
    "08": UNREACHABLE,
    "25006": "the database server is read-only",
    "28": "the database server rejected the user name or password",
    "3D000": "the database server has no such database",
    "42501": "the database's user lacks a privilege",
    "53100": FULL,
    "53300": "the database server has too many connections",
    "57P": UNREACHABLE,
}
_FILES = {errno.ENOSPC: FULL, errno.EDQUOT: FULL, errno.EFBIG: FULL, errno.EROFS: READ_ONLY, errno.EACCES: READ_ONLY}


def original(error: BaseException) -> BaseException:
    """The driver's own error, without the statement."""
    return getattr(error, "orig", None) or error


def reason_for(error: BaseException) -> str | None:
    """What is wrong with the disk or the server, in words. None if the fault may be the bot's own."""
    if isinstance(error, Unavailable):
        return error.reason
    cause = original(error)
    if isinstance(cause, sqlite3.Error):
        return _SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(cause, ConnectionError) or getattr(error, "connection_invalidated", False):
        return UNREACHABLE
    if isinstance(cause, OSError):
        return _FILES.get(cause.errno or 0)
    state = getattr(cause, "sqlstate", None) or ""
    return next((reason for start, reason in _POSTGRES.items() if state.startswith(start)), None)


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn a fault into an error for the host, with what could not be done, why, and the driver's own words."""
    try:
        yield
    except (Unavailable, DBAPIError, sqlite3.Error, OSError) as error:
        words = str(original(error)) or "no answer"
        reason = reason_for(error)
        raise StoreError(f"{failure}: {reason} ({words})." if reason else f"{failure}: {words}.") from error
