"""`headmistress forget`."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.backup import finish
from bot.cli.support import fail, read_settings
from bot.errors import StoreError

if TYPE_CHECKING:
    from bot.store.database import Database

LARGEST_ID = 2**63 - 1
# No Discord id is shorter. A small number would be found all over the games' own figures.
SMALLEST_MEMBER = 10**15
_OUT_OF_REACH = "Posts in Discord, and your backups, are as they were."


def forget(
    server: Annotated[
        int | None,
        typer.Option(
            metavar="ID", min=1, max=LARGEST_ID, help="The server to erase, or on which to forget the member."
        ),
    ] = None,
    member: Annotated[
        int | None,
        typer.Option(
            metavar="ID", min=SMALLEST_MEMBER, max=LARGEST_ID, help="The member to forget; by default on every server."
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase all that is kept of a server, or of a member. The bot may be running."""
    url = read_settings().database_url
    if member is not None:
        if not yes:
            where = f"server {server}" if server else "every server"
            typer.confirm(f"Erase member {member} from {where}? This cannot be undone.", abort=True)
        typer.echo(finish(_forget_member(url, member, server)))
        return
    if server is None:
        fail("Say whom to forget, with --member or --server.", 2)
    if not yes:
        typer.confirm(f"Erase every campaign of server {server}? This cannot be undone.", abort=True)
    typer.echo(finish(_forget_server(url, server)))


@asynccontextmanager
async def _existing(url: str) -> AsyncIterator["Database"]:
    """Open the database without claiming it, so that a running bot may go on using it."""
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


async def _forget_member(url: str, member: int, server: int | None) -> str:
    from bot.app import APP
    from bot.features.privacy import forgetting
    from bot.referee.referee import Referee
    from bot.store.queries import members
    from bot.voice.markup import counted

    async with _existing(url) as database:
        async with database.reading() as connection:
            if await members.is_a_place(connection, member):
                raise StoreError(f"{member} is the id of a server or a channel, not of a member.")
            servers = [server] if server else await members.servers(connection)
        found = await forgetting.forget(Referee(database, APP.catalogue, APP.hooks, time.time), servers, member)
    if not found:
        return f"Nothing is kept of member {member}{' on that server' if server else ''}."
    waiting = "If the bot is running, restart her to send the posts of any fight that was waiting for that member."
    return f"Member {member} is erased from {counted(found, 'server')}. {_OUT_OF_REACH} {waiting}"
