"""Whole copies of a SQLite file, which may be in use."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.errors import StoreError

# What SQLite may keep beside a database.
COMPANIONS = ("-wal", "-shm", "-journal")


def folder_for(database: Path) -> Path:
    return database.parent / "backups"


def unused_name(folder: Path, stem: str) -> Path:
    stamp = f"{stem}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    names = (folder / (f"{stamp}.db" if number == 1 else f"{stamp}_{number}.db") for number in count(1))
    return next(name for name in names if not name.exists())


def _connect(path: Path) -> closing[sqlite3.Connection]:
    # This mode never creates a file, and still reads one that is write-protected.
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, isolation_level=None))


def damage(path: Path) -> str | None:
    """The first thing that SQLite finds wrong with it."""
    with _connect(path) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            return " ".join(verdict.split())
        orphan = connection.execute("PRAGMA foreign_key_check").fetchone()
        return f"a row of {orphan[0]} has no campaign" if orphan else None


def copy(source: Path, draft: Path) -> None:
    """As it stands at one moment, without holding up its writer. `draft` is an empty file."""
    with _connect(source) as connection:
        connection.execute("VACUUM INTO ?", (str(draft),))


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """A private, empty file to fill. It takes the target's name only once it is sound and on the disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".unfinished-") as folder:
        draft = Path(folder).resolve() / "draft.db"
        draft.touch(0o600)
        yield draft
        if found := damage(draft):
            raise StoreError(f"The database is damaged ({found}), so no copy was made.")
        flush(draft)
        draft.replace(target)
    flush(target.parent)


def take(source: Path, target: Path) -> None:
    with drafting(target) as draft:
        copy(source, draft)


def flush(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
