"""Backing up either kind of database to a SQLite file, and putting such a file back."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from bot.errors import StoreError
from bot.store import faults, schema
from bot.store.database import Database
from bot.store.maintenance import process_lock, snapshots, transfer
from bot.store.queries import metadata


async def back_up(database: Database, to: Path | None = None) -> Path:
    """`to` is a new file or a folder. The bot may be running."""
    revision = await database.revision()
    if revision is None:
        raise StoreError(f"There is nothing to back up at {database}. Check HEADMISTRESS_DATABASE_URL.")
    home = database.path if database.is_sqlite else Path.cwd() / "headmistress.db"
    target = to or snapshots.folder_for(home)
    with faults.explained(f"No backup was written to {target}"):
        if target.is_dir() or not (target.suffix or target.exists()):
            target = snapshots.unused_name(target, home.stem)
        if target.exists():
            raise StoreError(f"{target} already exists. Name a new file, or a folder.")
        if database.is_sqlite:
            snapshots.take(database.path, target)
        elif revision != schema.revisions()[0]:
            raise StoreError("The database has an earlier schema. Back it up with pg_dump, or the earlier version.")
        else:
            with snapshots.drafting(target) as draft:
                async with Database(str(draft)) as copy:
                    await transfer.copy_all(database, copy)
    return target


async def restore(database: Database, backup: Path) -> Path | None:
    """Gives the place where whatever it replaced is kept."""
    if not database.is_sqlite:
        raise StoreError(f"On PostgreSQL, create a database and run: headmistress copy-to-postgres URL --from {backup}")
    path = database.path
    with faults.explained("Nothing was restored"):
        await _vet(_found(backup, path))
        claim = process_lock.claim(path)
        try:
            with snapshots.drafting(path) as draft:
                snapshots.copy(backup, draft)
                async with Database(str(draft)) as restored, restored.writing() as connection:
                    await metadata.forget_commands(connection)
                kept = _keep(path) if path.exists() else None
                _hand_over(path, draft, claim.lock_file)
                _clear_companions(path)
            return kept
        finally:
            claim.release()


def _found(backup: Path, path: Path) -> Path:
    if not backup.is_file():
        raise StoreError(f"There is no file at {backup}. Backups are in {snapshots.folder_for(path)}, unless moved.")
    if path.exists() and backup.samefile(path):
        raise StoreError(f"{backup} is the database itself. Name a backup.")
    return backup.resolve()


async def _vet(backup: Path) -> None:
    async with Database(str(backup)) as candidate:
        if await candidate.revision() is None:
            raise StoreError(f"{backup} is empty. Name another backup.")
    if found := snapshots.damage(backup):
        raise StoreError(f"{backup} is damaged ({found}). Name another backup.")


def _keep(path: Path) -> Path:
    kept = snapshots.unused_name(snapshots.folder_for(path), f"{path.stem}-replaced")
    try:
        snapshots.take(path, kept)
    except (sqlite3.DatabaseError, StoreError):
        # Damage is the usual reason for a restore. The bytes are kept as they are, for salvage.
        for ending in ("", *snapshots.COMPANIONS):
            if Path(f"{path}{ending}").exists():
                snapshots.flush(Path(shutil.copy(f"{path}{ending}", f"{kept}{ending}")))
    return kept


def _clear_companions(path: Path) -> None:
    """The old file's log would be played into the new one."""
    for ending in snapshots.COMPANIONS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _hand_over(path: Path, *files: Path | str) -> None:
    """If root restores it, the bot's own user must still be able to write it."""
    owner = (path if path.exists() else path.parent).stat()
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            for file in files:
                os.chown(file, owner.st_uid, owner.st_gid)
