"""Copying every row between SQLite and PostgreSQL."""

from sqlalchemy import ColumnElement, Table, column, func, insert, select, table, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import StoreError
from bot.store import faults
from bot.store.database import Database
from bot.store.queries import metadata
from bot.store.tables import metadata as schema

BATCH = 500
_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))


async def copy_all(source: Database, target: Database) -> dict[str, int]:
    """One transaction makes the target's tables and fills them. Gives the number of rows in each."""
    with faults.explained(f"Nothing was copied from {source} to {target}"):
        async with source.reading() as reader, target.migrating() as writer:
            await _require_empty(writer, target)
            counts = {each.name: await _copy(reader, writer, each) for each in schema.sorted_tables}
            await metadata.forget_commands(writer)
            return counts


async def _require_empty(writer: AsyncConnection, target: Database) -> None:
    for each in schema.sorted_tables:
        if await writer.scalar(select(select(each).exists())):
            raise StoreError(f"{target} is not empty, so nothing was copied. Create a new database, and name that.")


async def _copy(reader: AsyncConnection, writer: AsyncConnection, which: Table) -> int:
    copied = 0
    async with reader.stream(select(which)) as rows:
        async for batch in rows.mappings().partitions(BATCH):
            await writer.execute(insert(which), [dict(row) for row in batch])
            copied += len(batch)
    if which.autoincrement_column is not None and (last := await _last_id(reader, which)):
        await _count_on_from(writer, which, last)
    return copied


def _sequence(which: Table) -> ColumnElement[str]:
    return func.pg_get_serial_sequence(which.name, "id")


async def _last_id(reader: AsyncConnection, which: Table) -> int:
    """The last one given out, even if its row has gone."""
    if reader.dialect.name == "sqlite":
        return int(await reader.scalar(select(_SEQUENCES.c.seq).where(_SEQUENCES.c.name == which.name)) or 0)
    sequence = await reader.scalar(select(_sequence(which)))
    return int(await reader.scalar(text(f"SELECT last_value FROM {sequence}")) or 0)


async def _count_on_from(writer: AsyncConnection, which: Table, last: int) -> None:
    if writer.dialect.name == "sqlite":
        await writer.execute(_SEQUENCES.delete().where(_SEQUENCES.c.name == which.name))
        await writer.execute(_SEQUENCES.insert().values(name=which.name, seq=last))
    else:
        await writer.execute(select(func.setval(_sequence(which), last)))
