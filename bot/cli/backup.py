"""`headmistress backup`, `restore` and `copy-to-postgres`."""

import asyncio
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from bot.cli.support import fail, read_settings
from bot.errors import StoreError

T = TypeVar("T")


def finish(work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(work)
    except StoreError as error:
        fail(str(error))


def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. By default, backups/ beside the database.")
    ] = None,
) -> None:
    """Copy the database to a file. The bot may be running."""
    from bot.store.database import Database
    from bot.store.maintenance.backups import back_up

    async def work() -> Path:
        async with Database(url) as database:
            return await back_up(database, to)

    url = read_settings().database_url
    typer.echo(f"Backed up to {finish(work())}")


def restore(file: Annotated[Path, typer.Argument(help="The backup to go back to.")]) -> None:
    """Put a backup in the database's place, and keep what it replaces. Stop the bot first."""
    from bot.store.database import Database
    from bot.store.maintenance import backups

    async def work() -> Path | None:
        async with Database(url) as database:
            return await backups.restore(database, file)

    url = read_settings().database_url
    kept = finish(work())
    typer.echo(f"Restored {file}")
    if kept:
        typer.echo(f"What it replaced is kept as {kept}")


def copy_to_postgres(
    url: Annotated[str, typer.Argument(help="An empty database: postgresql://USER:PASSWORD@HOST/DATABASE")],
    source: Annotated[
        Path | None, typer.Option("--from", help="A SQLite file or backup. By default, the bot's own database.")
    ] = None,
) -> None:
    """Copy a SQLite database into an empty PostgreSQL one. Stop the bot first."""
    counts = finish(_copy(str(source) if source else read_settings().database_url, url))
    typer.echo("Rows copied: " + ", ".join(f"{name} {rows}" for name, rows in counts.items()) + ".")
    typer.echo("Now set HEADMISTRESS_DATABASE_URL to that URL, and start the bot.")


async def _copy(source_url: str, target_url: str) -> dict[str, int]:
    from bot.store.database import Database
    from bot.store.maintenance.transfer import copy_all

    async with Database(source_url) as source, Database(target_url) as target:
        if target.is_sqlite:
            raise StoreError("The copy must go to a URL such as postgresql://USER:PASSWORD@HOST/DATABASE.")
        if not source.is_sqlite or await source.revision() is None:
            raise StoreError(f"There is no SQLite database at {source}. Name the file with --from.")
        return await copy_all(await source.open(), target)
