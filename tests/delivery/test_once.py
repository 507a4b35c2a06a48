"""However a command arrives, it has exactly one outcome."""

import asyncio

import pytest

from bot.referee.referee import own_request
from tests.support.delivery import HOUR, MISSED, SEND, everything, remarks, sql
from tests.support.openings import faces, fall_due


async def test_a_repeated_interaction_changes_nothing_and_posts_nothing(fight):
    await fight.step("alice: /roll skill:team-sports text:once")
    before = await everything(fight)
    again = await fight.repeat()
    assert (again.posts, again.dice) == ([], [])
    await fight.restart()
    assert (await fight.repeat()).posts == []
    assert remarks(fight) == ["once"]
    assert (await everything(fight))[3] == before[3]


async def test_a_double_click_on_a_private_button_gives_one_order(fight):
    await fight.play('bob: /attack target:"Thug 2"\nalice: [Attack]')
    step = await fight.together("alice: [Thug 1]", "alice: [Thug 1]")
    assert step.fight["round"] == 2
    assert (await faces(fight)).count("Morag at Thug 1") == 1
    assert len(step.fight["waiting_on"]) == 2


async def test_a_double_click_on_a_public_button_does_not_reach_into_the_next_round(fight):
    await fight.play('alice: /attack target:"Thug 1"\nbob: /attack target:"Thug 2"\nbob: /attack target:"Thug 3"')
    await fight.play("alice: /declare-intent action:hold\nbob: /declare-intent action:hold")
    step = await fight.together("alice: [Same again]", "alice: [Same again]")
    assert step.refused
    assert step.fight["round"] == 4
    assert len(step.fight["waiting_on"]) == 2


async def test_two_people_at_once_resolve_the_round_once(fight):
    step = await fight.together('alice: /attack target:"Thug 1"', 'bob: /attack target:"Thug 2"')
    assert not step.refused
    assert step.fight["round"] == 2
    assert len(step.posts) == 1
    assert [(await faces(fight)).count(f"{name} at Thug") for name in ("Morag", "Bea")] == [1, 1]


async def test_two_people_opening_a_fight_at_once_open_one(table):
    step = await table.together("gm: /fight start", "alice: /fight start")
    assert step.refused
    assert sum("sealed" in post.text for post in step.posts) == 1
    assert [len(rows) for rows in (await everything(table))[:3]] == [1, 0, 1]


async def test_an_order_that_just_beats_its_deadline_is_not_also_missed(fight):
    """The timer has chosen the fight, and then the order reaches the database first."""
    await fight.step('bob: /attack target:"Thug 2"')
    await fight.wait(HOUR - 10)
    # Left running, it might win the race. Its call is made below instead.
    await fight.call(fight.bot.timer.stop(grace=1))
    fight.runner.backend.advance_clock(10)
    step = await fight.step('alice: /attack target:"Thug 1"')
    call = own_request(fight.guild_id, fight.channel_id, fight.channel_id)
    await fight.call(fight.bot.referee.write(call, fall_due))
    later = await fight.wait(60)
    assert step.fight["round"] == later.fight["round"] == 2
    assert MISSED not in step.public + later.public


async def test_a_button_that_just_loses_to_its_deadline_is_refused(fight):
    await fight.play('bob: /attack target:"Thug 2"\nalice: [Attack]')
    lapsed = await fight.wait(HOUR)
    assert lapsed.public.count(MISSED) == 1
    late = await fight.step("alice: [Thug 1]")
    assert late.refused
    assert (late.fight["round"], len(late.fight["waiting_on"])) == (2, 2)


async def test_a_deadline_that_is_fired_twice_at_once_falls_once(fight):
    await fight.wait(HOUR - 10)
    fight.runner.backend.advance_clock(10)

    async def twice():
        calls = [own_request(fight.guild_id, fight.channel_id, fight.channel_id) for _ in range(2)]
        await asyncio.gather(*(fight.bot.referee.write(call, fall_due) for call in calls))

    await fight.call(twice())
    step = await fight.wait(60)
    assert step.fight["round"] == 2
    assert sum(MISSED in post.text for post in step.posts) == 1


async def lose_a_receipt(table, down=HOUR):
    table.lose_answer(*SEND)
    table.inject_error("GET", "/channels/*/messages", status=503, times=None)
    await table.step("gm: /gm say text:first")
    assert await sql(table, "SELECT count(*) FROM posts") == [(1,)]
    await table.runner.close()
    table.clear_errors()
    await table.restart(down)
    await table.step("gm: /gm say text:second")


async def test_a_post_whose_receipt_was_lost_is_found_after_its_nonce_has_expired(fight):
    await lose_a_receipt(fight)
    assert remarks(fight) == ["first", "second"]


async def test_a_post_with_no_buttons_is_found_too(table):
    await table.step("gm: /campaign create name:Term")
    await lose_a_receipt(table)
    assert remarks(table) == ["first", "second"]


@pytest.mark.parametrize(("down", "copies"), [(10, 1), (HOUR, 2)])
async def test_without_the_history_a_post_is_never_lost_but_only_the_nonce_stops_a_double(fight, down, copies):
    fight.revoke("read_message_history")
    await lose_a_receipt(fight, down)
    assert remarks(fight) == ["first"] * copies + ["second"]
