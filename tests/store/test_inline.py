import threading

import pytest

from bot.store import games, notes
from bot.store.database import Database
from bot.store.shards import Shards


@pytest.mark.parametrize(
    ("work", "on_the_loop"),
    [
        (lambda connection: notes.put(connection, "motto", "Get your blow in first"), {"INSERT"}),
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
    assert {verb for verb, thread in ran if thread is threading.current_thread()} == on_the_loop
    assert {"BEGIN", "COMMIT"} <= {verb for verb, _ in ran}
