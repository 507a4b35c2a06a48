import random
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from bot.offline.table import Table
from bot.store.database import Database
from bot.store.maintenance import sqlite_upkeep
from bot.store.queries import games, metadata
from tests.support.stores import call, referee_of, start

MEGABYTE = 1 << 20
NAMES = [f"zanzibar{number:02}" for number in range(20)]


def size_of_log(file):
    return Path(f"{file}-wal").stat().st_size


def on_disk(file):
    # Closing any handle on the file drops this process's SQLite locks, which is harmless with no other process.
    return b"".join(path.read_bytes() for path in file.parent.glob(f"{file.name}*") if path.suffix != ".json").lower()


async def write(database, number):
    async with database.writing() as connection:
        await metadata.put(connection, "essay", f"{number:08}" * (MEGABYTE // 8))


async def erase(referee, channel):
    async def campaign(ctx):
        return ctx.campaign_id

    doomed = await referee.query(call(channel=channel), campaign)
    async with referee.database.writing() as connection:
        await games.erase_campaign(connection, doomed)


async def interleave(database):
    """Rows of many sizes that grow and shrink, so that SQLite moves them between pages."""
    luck = random.Random(1)
    async with database.writing() as connection:
        for name in NAMES:
            await games.add_campaign(connection, name, 1, "", "")
        owners = [luck.choice(NAMES) for _ in range(400)]
        for number, name in enumerate(owners):
            await games.add_character(connection, name, str(number), number, name * luck.randrange(5, 150))
        for number, name in enumerate(owners):
            await games.update_characters(connection, {str(number): name * luck.randrange(5, 150)})


async def erase_most(database, file):
    """Gives those of which something was on the disk just afterwards."""
    left = []
    for name in NAMES[:-1]:
        assert name.encode() in on_disk(file)
        async with database.writing() as connection:
            await games.erase_campaign(connection, name)
        left += [name] * (name.encode() in on_disk(file))
    return left


@pytest.fixture
def no_rest(monkeypatch):
    monkeypatch.setattr(sqlite_upkeep, "REST", 0)


async def test_the_log_stays_short_under_steady_writing(file):
    async with await Database(str(file)).open() as database:
        for number in range(24):
            await write(database, number)
            assert size_of_log(file) < 8 * MEGABYTE


async def test_a_log_that_grew_behind_a_long_reader_is_emptied_after_it(file, no_rest):
    async with await Database(str(file)).open() as database:
        async with database.reading() as reader:
            await metadata.get(reader, "essay")
            for number in range(100):
                await write(database, number)
                if size_of_log(file) > sqlite_upkeep.LIMIT:
                    break
        assert size_of_log(file) > sqlite_upkeep.LIMIT
        await write(database, 100)
        assert size_of_log(file) == 0


async def test_a_deleted_campaign_is_gone_from_the_disk_while_the_bot_runs(file):
    async with Table(file, seed=1) as table:
        await table.play(f"""
            gm: /campaign create name:Zanzibar
            gm: /fight start
            alice: /character create name:Zanzibella
            alice: /fight join
            gm: /npc add name:Zanzibrute
            gm: /fight begin
            alice: /attack target:Zanzibrute text:"{"Zanzibah! " * 140}"
        """)
        assert b"zanzibah" in on_disk(file)
        asked = await table.step("gm: /campaign delete")
        await table.press("gm", asked.messages[0].buttons[0])
        assert b"zanzib" not in on_disk(file)


async def test_a_campaign_that_shared_its_pages_with_others_leaves_no_scraps_in_them(file, no_rest):
    async with await Database(str(file)).open() as database:
        await interleave(database)
        assert await erase_most(database, file) == []


async def test_a_large_file_loses_its_scraps_at_the_next_start(file, monkeypatch):
    monkeypatch.setattr(sqlite_upkeep, "SMALL_FILE", 0)
    async with await Database(str(file)).open() as database:
        await interleave(database)
        assert await erase_most(database, file)
    async with await Database(str(file)).open() as database, database.reading() as connection:
        assert [name for name in NAMES if name.encode() in on_disk(file)] == NAMES[-1:]
        assert await metadata.get(connection, sqlite_upkeep.SCRAPS) is None


async def test_an_erasure_that_a_reader_held_up_is_finished_by_a_later_command(file, no_rest):
    async with await Database(str(file)).open() as database, AsyncExitStack() as reading:
        await start(referee_of(database), channel=1, name="Zanzibar")
        await metadata.get(await reading.enter_async_context(database.reading()), "essay")
        await erase(referee_of(database), 1)
        assert b"zanzibar" in on_disk(file)
        await reading.aclose()
        await start(referee_of(database), channel=2)
        assert b"zanzibar" not in on_disk(file)
