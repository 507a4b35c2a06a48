"""Nobody misses a deadline because the bot could not hear her."""

import os
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from sqlalchemy import Engine

from bot.offline.user_actions import UserActions
from bot.voice.messages import Reply
from tests.support.delivery import ENROL, HOUR, MINUTE, MISSED
from tests.support.delivery import sql as execute
from tests.support.school import sql

pytestmark = pytest.mark.slow

YEAR = 365 * 24 * HOUR


async def has_minutes_left(table, minutes, slack=1):
    early = await table.wait((minutes - 1) * MINUTE)
    return MISSED not in early.public and MISSED in (await table.wait((1 + slack) * MINUTE)).public


async def test_a_shard_that_is_down_keeps_the_time_that_was_left(fight):
    await fight.wait(20 * MINUTE)
    await fight.call(fight.bot.on_shard_disconnect(0))
    assert (await fight.wait(5 * HOUR)).posts == []
    await fight.call(fight.bot.on_shard_resumed(0))
    assert await has_minutes_left(fight, 40)


async def test_a_bot_that_was_stopped_keeps_the_time_that_was_left(fight):
    await fight.wait(20 * MINUTE)
    assert (await fight.restart(down=72 * HOUR)).posts == []
    assert await has_minutes_left(fight, 40)


@pytest.mark.parametrize("notices", [True, False])
async def test_a_host_that_slept_is_an_outage(fight, notices):
    """The clock jumps, and the connection is found dead only afterwards, if at all."""
    await fight.wait(16 * MINUTE)
    fight.runner.backend.advance_clock(9 * HOUR)
    if notices:
        await fight.call(fight.bot.on_shard_disconnect(0))
        await fight.call(fight.bot.on_shard_connect(0))
    assert await has_minutes_left(fight, 44, slack=17)


async def test_deadlines_start_when_the_database_returns_if_it_was_away_at_the_connection(fight, monkeypatch):
    await fight.call(fight.bot.on_shard_disconnect(0))
    await fight.wait(2 * HOUR)

    def unreachable():
        raise ConnectionRefusedError("No server is listening.")

    with monkeypatch.context() as patch:
        patch.setattr(fight.bot.database, "writing", unreachable)
        await fight.call(fight.bot.on_shard_connect(0))
    assert "No server is listening" in fight.take_faults()[0]
    assert await has_minutes_left(fight, 61)


async def test_a_deadline_that_will_not_clear_is_rested_and_tried_again(fight, monkeypatch):
    async def stubborn(ctx, owner):
        return Reply()

    with monkeypatch.context() as patch:
        patch.setitem(fight.bot.referee.hooks.deadlines, "fight", stubborn)
        await fight.runner.wait(HOUR / 2 + 10)
    [fault] = fight.take_faults()
    assert "still due" in fault
    assert (await fight.wait(MINUTE)).pings == ["alice", "bob"]


async def test_only_a_connection_that_stays_down_is_worth_a_warning(table, caplog):
    for down, warnings in ((5, 0), (3 * MINUTE, 1)):
        await table.call(table.bot.on_shard_disconnect(0))
        await table.wait(down)
        await table.call(table.bot.on_shard_resumed(0))
        await table.wait(HOUR)
        assert sum(record.levelname == "WARNING" for record in caplog.records if "Shard" in record.msg) == warnings


@asynccontextmanager
async def database_down(table):
    def refuse(*_):
        raise ConnectionRefusedError("No server is listening.")

    database = table.bot.database
    if database.is_sqlite:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Engine, "raw_connection", refuse)
            yield
    else:
        server, name = os.environ["HEADMISTRESS_TEST_POSTGRES"], database.url.database
        await sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await sql(server, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = :it", it=name)
        yield
        await sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    table.take_faults()


@pytest.mark.parametrize("down", [3, 9, 40])
async def test_an_order_that_could_not_be_stored_is_not_then_counted_as_missed(fight, down):
    await fight.wait(58 * MINUTE)
    async with database_down(fight):
        order = await UserActions(fight.world, "alice", fight.place, in_dm=False, folder=Path()).slash("hang-back", {})
        await fight.runner.rest()
        assert "Deadlines stand still" in order.response.content
        await fight.runner.wait(down * MINUTE)
    # Two minutes were left, and the outage is counted from the heartbeat thirteen minutes before it.
    assert await has_minutes_left(fight, 15, slack=2)


def jump(table, seconds):
    """The host's clock is set, and its timers go on as they were."""
    clock = table.bot.referee.clock
    table.bot.referee.clock = lambda: clock() + seconds


@pytest.mark.parametrize("error", [YEAR, -YEAR, 5 * HOUR, -5 * HOUR])
@pytest.mark.parametrize("meanwhile", ["", "gm: /gm say text:hello", "gm: /gm skip"])
async def test_deadlines_recover_with_a_clock_that_was_wrong(fight, error, meanwhile):
    jump(fight, error)
    await fight.play(meanwhile)
    assert MISSED not in (await fight.wait(20 * MINUTE)).public
    jump(fight, -error)
    assert MISSED not in (await fight.wait(39 * MINUTE)).public
    assert MISSED in (await fight.wait(55 * MINUTE)).public


@pytest.mark.parametrize("error", [YEAR, -YEAR])
async def test_deadlines_that_skip_weekends_recover_too(fight, error):
    await fight.play("gm: /campaign weekends skip:true")
    for seconds in (error, -error):
        jump(fight, seconds)
        await fight.play("gm: /gm say text:hello")
        assert MISSED not in (await fight.wait(10 * MINUTE)).public
    assert MISSED in (await fight.wait(2 * HOUR)).public


async def test_a_call_for_rolls_recovers_too(table):
    await table.play(ENROL + "gm: /campaign weekends skip:true\ngm: /gm call skill:Stealth deadline:1h")
    for seconds in (YEAR, -YEAR):
        jump(table, seconds)
        assert "are in." not in (await table.wait(20 * MINUTE)).public
    assert "are in." in (await table.wait(2 * HOUR)).public


async def test_a_deadline_set_before_a_wrong_clock_was_noticed_is_set_again(fight):
    await execute(fight, f"UPDATE deadlines SET slip = {YEAR}")
    await fight.play("gm: /gm say text:hello")
    assert await has_minutes_left(fight, 60)


async def test_a_clock_that_is_put_right_while_she_is_stopped_is_followed(fight):
    jump(fight, YEAR)
    await fight.wait(20 * MINUTE)
    await fight.restart()
    assert await has_minutes_left(fight, 55)
