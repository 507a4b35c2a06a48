import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.store.database import Database
from bot.store.queries import games, metadata
from bot.store.shards import Shards
from tests.support.stores import sql


@pytest.mark.parametrize(
    ("work", "on_the_loop"),
    [
        (lambda connection: metadata.put(connection, "motto", "Get your blow in first"), {"INSERT"}),
        (lambda connection: games.extend(connection, Shards(), 60), set()),
        # The insert is the note that the file needs rewriting.
        (lambda connection: games.erase_campaign(connection, "term"), {"INSERT"}),
    ],
)
async def test_only_short_statements_run_on_the_event_loop(file, work, on_the_loop):
    ran = []
    async with await Database(str(file)).open() as database:
        async with database.writing() as connection:
            driver = (await connection.get_raw_connection()).driver_connection
            await driver.set_trace_callback(lambda text: ran.append((text.split()[0], threading.current_thread())))
        async with database.writing() as connection:
            await work(connection)
    assert {verb for verb, thread in ran if thread is threading.current_thread()} == on_the_loop | {"PRAGMA", "BEGIN"}
    assert "COMMIT" in {verb for verb, _ in ran}


async def test_the_loop_goes_on_while_another_program_has_the_lock(file):
    async def write():
        async with database.writing() as connection:
            await metadata.put(connection, "motto", "Get your blow in first")

    async with await Database(str(file)).open() as database:
        await write()
        with closing(sqlite3.connect(file, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            other.execute("DELETE FROM notes")
            writing = asyncio.create_task(write())
            await asyncio.wait([writing], timeout=0.1)
            assert not writing.done()
            other.execute("COMMIT")
        await writing
    assert sql(file, "SELECT key FROM notes") == [("motto",)]
