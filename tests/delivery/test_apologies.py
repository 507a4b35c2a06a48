"""What a caller is told when something goes wrong in the bot, or she sends too much."""

import re

import pytest

from bot.delivery import widgets
from bot.interactions.rate_limit import AT_ONCE, WINDOW
from bot.offline.steps import BotFault
from bot.offline.table import Table
from bot.referee import commit
from bot.store.queries import outbox
from tests.support.delivery import BEGIN, HOUR, MINUTE, everything, remarks, sql

pytestmark = pytest.mark.slow


def broken(*_, **__):
    raise ZeroDivisionError("The inkwell is empty.")


async def apology_for(table, line):
    with pytest.raises(BotFault) as fault:
        await table.step(line)
    said = fault.value.step.private
    assert f"Error {re.search(r'`([0-9a-f]{8})`', said)[1]} in" in str(fault.value)
    assert "inkwell" not in said
    return said, str(fault.value)


@pytest.mark.parametrize("line", ["gm: /gm skip", "alice: /flee"])
async def test_an_error_before_the_commit_changes_nothing_and_says_so(fight, monkeypatch, line):
    before = await everything(fight)
    monkeypatch.setattr(commit, "_store_record", broken)
    said, logged = await apology_for(fight, line)
    assert "not done" in said
    assert "inkwell" in logged
    assert await everything(fight) == before


async def test_an_error_after_the_commit_says_that_it_was_done(fight):
    fight.bot.referee.observers.append(broken)
    said, _ = await apology_for(fight, "gm: /gm say text:once")
    assert "was done, so do not repeat it" in said
    assert remarks(fight) == ["once"]


async def test_an_error_after_a_commit_that_leaves_no_record_does_not_say_not_done(fight):
    await fight.play("gm: /fight end\ngm: /campaign delete")
    fight.bot.referee.observers.append(broken)
    said, _ = await apology_for(fight, f"gm: [{fight.messages('gm')[-1].buttons[0]}]")
    assert "not done" not in said
    assert await sql(fight, "SELECT * FROM campaigns") == []


async def test_a_reply_that_cannot_be_built_becomes_an_apology(fight, monkeypatch):
    monkeypatch.setattr(widgets, "view_of", broken)
    said, _ = await apology_for(fight, "alice: [Attack]")
    assert "apologise" in said


async def test_a_reply_that_discord_refuses_becomes_an_apology(fight):
    fight.inject_error("POST", "/interactions/*", status=400, code=50035)
    said, _ = await apology_for(fight, "gm: /gm say text:once")
    assert "was done" in said


async def test_a_post_arrives_though_its_interaction_has_expired(fight):
    fight.inject_error("POST", "/interactions/*", status=404, code=10062)
    with pytest.raises(BotFault, match=r"^The bot did not answer the interaction\.$"):
        await fight.step("gm: /gm say text:late")
    assert remarks(fight) == ["late"]


@pytest.mark.parametrize(
    ("fault", "cure", "word", "logged"),
    [
        ("query_only=ON", "query_only=OFF", "read-only", "readonly database"),
        ("max_page_count=1", "max_page_count=100000", "full", "disk is full"),
    ],
)
async def test_a_read_only_or_full_disk_is_explained_and_nothing_is_half_written(fault, cure, word, logged):
    async with Table(seed=1) as table:
        await table.play(BEGIN)
        before = await everything(table)

        async def pragma(setting):
            async with table.bot.database._writers.connect() as connection:
                raw = await connection.get_raw_connection()
                await (await raw.driver_connection.execute(f"PRAGMA {setting}")).close()

        if "page" in fault:
            # Free pages would take the command.
            await sql(table, "CREATE TABLE ballast AS SELECT zeroblob(200000)")
        await table.call(pragma(fault))
        said, log = await apology_for(table, f"gm: /gm say text:{'é' * 900}")
        assert word in said
        assert "not done" in said
        assert "é" * 400 in said
        assert logged in log
        assert "Traceback" not in log
        assert not (await table.step("alice: /fight status")).refused
        await table.call(pragma(cure))
        assert await everything(table) == before
        await table.step("gm: /gm say text:mended")
        assert remarks(table) == ["mended"]


async def test_a_post_that_cannot_be_struck_off_is_not_sent_again_even_without_history(table, monkeypatch):
    await table.step("gm: /campaign create name:Term")
    table.revoke("read_message_history")
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "remove", broken)
        with pytest.raises(BotFault):
            await table.step("gm: /gm say text:once")
        await table.runner.wait(HOUR)
        table.take_faults()
    await table.wait(16 * MINUTE)
    assert remarks(table) == ["once"]
    assert await sql(table, "SELECT * FROM posts") == []


async def test_a_flood_is_refused_without_the_database_and_stops_nobody_else(database_url, monkeypatch):
    async with Table(database_url, seed=1, flood_limit=5) as table:
        await table.play(BEGIN + f"! wait {WINDOW}s")
        for _ in range(5):
            await table.play("alice: /fight status")
        with monkeypatch.context() as patch:
            for way in ("write", "read"):
                patch.setattr(table.bot.referee, way, broken)
            assert "One thing at a time" in (await table.step("alice: /roll skill:team-sports")).private
        await table.play(f"bob: /roll skill:team-sports\n! wait {WINDOW}s\nalice: /roll skill:team-sports")


async def test_one_person_has_only_a_few_commands_under_way_at_once(database_url):
    async with Table(database_url, seed=1, flood_limit=100) as table:
        await table.play(BEGIN)
        lines = ["alice: /roll skill:team-sports text:flood"] * 60
        step = await table.together(*lines, "bob: /roll skill:team-sports text:calm")
        # On PostgreSQL they race for the campaign's lock.
        assert sorted(remarks(table)) == ["calm"] + ["flood"] * AT_ONCE
        assert step.private.count("One thing at a time") == 60 - AT_ONCE
