"""One bot to a SQLite file. The system drops the lock when its process ends, however it ends."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from bot.errors import StoreError


def _lock(database: Path) -> BaseFileLock:
    return FileLock(f"{database}.lock", thread_local=False)


def claim(database: Path) -> BaseFileLock:
    if database.is_dir():
        raise StoreError(f"{database} is a folder. Name a file in it, such as {database / 'headmistress.db'}.")
    database.parent.mkdir(parents=True, exist_ok=True)
    lock = _lock(database)
    try:
        # Long enough to outlast `is_claimed` in another process.
        lock.acquire(timeout=0.25)
    except Timeout:
        raise StoreError(
            f"Another Headmistress is already using {database}. Stop her first: only PostgreSQL can be shared."
        ) from None
    return lock


def is_claimed(database: Path) -> bool:
    lock = _lock(database)
    # Looking must not leave a file that the bot's own user cannot open.
    if not Path(lock.lock_file).exists():
        return False
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True
