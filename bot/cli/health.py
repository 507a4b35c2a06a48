"""`headmistress health`."""

import time
from typing import TYPE_CHECKING

import typer

from bot import durations
from bot.cli.backup import finish
from bot.cli.support import fail, read_settings

if TYPE_CHECKING:
    from bot.settings import Settings

# A heartbeat is due every quarter of an hour.
OVERDUE = 20 * durations.MINUTE


def health() -> None:
    """Exit with 0 if the bot is running and its shards are connected, or else with 1."""
    if ailment := finish(ailment_of(read_settings())):
        fail(ailment)
    typer.echo("Healthy.")


async def ailment_of(settings: "Settings") -> str | None:
    from bot.store import faults
    from bot.store.database import Database
    from bot.store.maintenance import process_lock
    from bot.store.queries import metadata

    async with Database(settings.database_url) as database:
        with faults.explained(f"The database {database} cannot be read"):
            if await database.revision() is None or (database.is_sqlite and not process_lock.is_claimed(database.path)):
                return f"No bot is running on {database}."
            async with database.reading() as connection:
                beats = await metadata.heartbeats(connection)
    if not beats:
        return "The bot has yet to connect to Discord."
    # Left to Discord, the number of shards is the one in the newest heartbeat.
    count = settings.shard_count or int(max(beats, key=beats.__getitem__).partition("/")[2])
    for shard in settings.shard_ids or range(count):
        beat = beats.get(f"{shard}/{count}")
        if beat is None:
            return f"Shard {shard} of {count} has yet to connect to Discord."
        if time.time() - beat > OVERDUE:
            return f"Shard {shard} of {count} was last connected to Discord {ago(beat)}."
    return None


def ago(moment: int) -> str:
    return f"{durations.in_words(int(time.time() - moment) // durations.MINUTE * durations.MINUTE)} ago"
