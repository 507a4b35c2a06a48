"""However commands race, each has exactly one outcome."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.store.database import Database
from bot.store.queries import metadata
from bot.voice.messages import Reply
from tests.support.store_worker import Worker, do_job
from tests.support.stores import CHANNEL, add_enemy, call, contents, enemies, needs_postgres, referee_of, start


class Neighbour:
    """A `Worker` in this process."""

    def __init__(self, database):
        self.database = database

    async def do(self, *jobs):
        return await asyncio.gather(*(do_job(self.database, *job) for job in jobs))


@pytest.fixture(
    params=[
        "one bot",
        pytest.param("two bots", marks=needs_postgres),
        pytest.param("two processes", marks=needs_postgres),
    ]
)
async def race(request, database, database_url):
    """Gives each of two bots its jobs at the same moment, and returns all the answers."""
    async with AsyncExitStack() as stack:
        if request.param == "two processes":
            bots = [await stack.enter_async_context(Worker(database_url)) for _ in range(2)]
        else:
            other = database if request.param == "one bot" else await stack.enter_async_context(Database(database_url))
            bots = [Neighbour(database), Neighbour(other)]

        async def run(ours, theirs):
            first, second = await asyncio.gather(bots[0].do(*ours), bots[1].do(*theirs))
            return first + second

        # Refused, but it opens the connections, which would otherwise stagger the start.
        await run([["add", "Nobody"]] * 5, [["add", "Nobody"]] * 5)
        yield run


async def test_no_change_to_one_campaign_is_lost(race, database, database_url):
    await start(referee_of(database))
    names = [f"Thug {number:02}" for number in range(30)]
    answers = await race([["add", name] for name in names[:15]], [["add", name] for name in names[15:]])
    assert all(name in answer for name, answer in zip(names, answers, strict=True))
    assert await enemies(referee_of(database)) == names
    assert len((await contents(database_url))["records"]) == 31


async def test_a_campaign_that_many_found_at_once_is_founded_once(race, database_url):
    for channel in range(1, 6):
        answers = await race([["start", None, channel]] * 3, [["start", None, channel]] * 3)
        assert answers.count("refused") == 5 and sum("lobby is open" in answer for answer in answers) == 1
    rows = await contents(database_url)
    assert [len(rows[name]) for name in ("campaigns", "channels", "fights", "records")] == [5] * 4


async def test_campaigns_founded_at_once_on_one_server_get_different_names(race, database, database_url):
    await race([["start", None, channel] for channel in (1, 2, 3)], [["start", None, channel] for channel in (4, 5, 6)])

    async def name(ctx):
        return ctx.campaign.name

    assert len({await referee_of(database).query(call(channel=channel), name) for channel in range(1, 7)}) == 6


async def test_a_repeated_key_is_applied_once_and_answered_alike(race, database, database_url):
    for job in (["start", "founding"], ["add", "Thug", "adding"]):
        answers = await race([job] * 4, [job] * 4)
        assert len(set(answers)) == 1 and "refused" not in answers
    assert await enemies(referee_of(database)) == ["Thug"]
    assert len((await contents(database_url))["records"]) == 2


async def test_a_reader_sees_one_moment_and_holds_up_no_writer(database):
    async with database.reading() as reader:
        assert await metadata.get(reader, "motto") is None
        async with database.writing() as writer:
            await metadata.put(writer, "motto", "In flagrante delicto")
        assert await metadata.get(reader, "motto") is None
    async with database.reading() as reader:
        assert await metadata.get(reader, "motto") == "In flagrante delicto"


@needs_postgres
async def test_a_slow_command_holds_up_only_its_own_campaign(database):
    referee, begun, may_end = referee_of(database), asyncio.Event(), asyncio.Event()

    async def dawdle(ctx):
        begun.set()
        await may_end.wait()
        return Reply("At last.")

    await start(referee)
    await start(referee, channel=CHANNEL + 1)
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        group.create_task(referee.write(call(), dawdle))
        await begun.wait()
        behind = group.create_task(add_enemy(referee, "Thug"))
        for name in ("Spiv", "Bookie"):
            await add_enemy(referee, name, channel=CHANNEL + 1)
        assert not behind.done()
        may_end.set()
    assert await enemies(referee) == ["Thug"]


@pytest.mark.parametrize("turns", range(0, 60, 4))
async def test_a_write_that_is_cancelled_at_any_point_is_whole_or_absent_and_the_next_works(file, turns):
    async def write(value):
        async with database.writing() as connection:
            for key in ("first", "second"):
                await metadata.put(connection, key, value)
                await asyncio.sleep(0)

    async with await Database(str(file)).open() as database:
        await write("before")
        writing = asyncio.create_task(write("after"))
        for _ in range(turns):
            await asyncio.sleep(0)
        writing.cancel()
        await asyncio.wait([writing])
        async with database.writing() as connection:
            assert await metadata.get(connection, "first") == await metadata.get(connection, "second")
