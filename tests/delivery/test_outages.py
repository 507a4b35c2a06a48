"""Nobody misses a deadline because the bot could not hear her."""

import pytest

from bot.referee import deadlines
from bot.voice.messages import Reply
from tests.support.delivery import HOUR, MINUTE, MISSED

pytestmark = pytest.mark.slow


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
    def stubborn(ctx):
        ctx.plays_on = False
        return Reply()

    with monkeypatch.context() as patch:
        patch.setattr(deadlines, "fall_due", stubborn)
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
