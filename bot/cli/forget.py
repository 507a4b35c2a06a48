"""`headmistress forget`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.backup import finish
from bot.cli.support import read_settings
from bot.errors import StoreError

if TYPE_CHECKING:
    from bot.store.database import Database

LARGEST_ID = 2**63 - 1
_OUT_OF_REACH = "Posts in Discord, and your backups, are as they were."


def forget(
    server: Annotated[int, typer.Option(metavar="ID", min=1, max=LARGEST_ID, help="The server to erase.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase all that is kept of a server. The bot may be running."""
    url = read_settings().database_url
    if not yes:
        typer.confirm(f"Erase every campaign of server {server}? This cannot be undone.", abort=True)
    typer.echo(finish(_forget_server(url, server)))


@asynccontextmanager
async def _existing(url: str) -> AsyncIterator["Database"]:
    """The database, unclaimed, so that a bot may go on using it."""
    from bot.store import faults, schema
    from bot.store.database import Database

    async with Database(url) as database:
        if (revision := await database.revision()) is None:
            raise StoreError(f"There is no database at {database}.")
        if revision != schema.revisions()[0]:
            raise StoreError(f"The database {database} is from an older version. Run the bot once, to upgrade it.")
        with faults.explained("The erasure failed"):
            yield database


async def _forget_server(url: str, server: int) -> str:
    from bot.store.queries import erasure
    from bot.voice.markup import counted

    async with _existing(url) as database, database.writing() as connection:
        campaigns = await erasure.erase_server(connection, server)
    return f"Server {server} had {counted(campaigns, 'campaign')}. Nothing of it is kept now. {_OUT_OF_REACH}"
