"""A fight whose row cannot be decoded."""

import pytest

from tests.support.delivery import HOUR, IN_A_THREAD, MISSED, OPEN, everything, sql

pytestmark = pytest.mark.slow

DAMAGE = {
    "cut short": "state = substr(state, 1, 50)",
    "wrong type": """state = replace(state, '"round":1', '"round":"one"')""".replace(":", "\\:"),
    "bookkeeping": "office = 'scribble'",
    "a feature's notes": """office = replace(office, '"shown"', '"nudges"')""",
}
NEXT_DOOR = """
! channel general
cat: /character create name:Cleo
gm: /fight start name:Other deadline:1h
cat: /fight join
gm: /npc add name:Thug tactic:passive
gm: /fight begin
"""


@pytest.fixture(params=DAMAGE.values(), ids=DAMAGE)
async def damaged(table, request):
    """The table, in #general, beside a damaged fight in the thread Gym."""
    await table.play(IN_A_THREAD)
    thread = table.channel_id
    await table.play(NEXT_DOOR)
    await sql(table, f"UPDATE fights SET {request.param} WHERE channel_id = {thread}")
    return table


async def test_it_stops_no_other_fight_and_is_logged_seldom(damaged):
    waiting = (await damaged.step("gm: /waiting")).private
    assert "Other" in waiting
    assert "I cannot read my record" in waiting
    assert "Morag" in (await damaged.step("gm: /character list")).private
    assert (await damaged.play("gm: /campaign export")).messages[0].files
    assert (await damaged.step("gm: /fight move name:Scrap")).refused
    await damaged.runner.wait(12 * HOUR)
    faults = damaged.take_faults()
    assert 0 < len(faults) < 12
    assert not any("Traceback" in fault for fault in faults)
    assert any(MISSED in message.text for message in damaged.messages())


async def test_only_a_gm_can_set_it_aside_and_play_then_goes_on(damaged):
    await damaged.play("! thread Gym")
    stored = await everything(damaged)
    for line in ("alice: /hang-back", "alice: [Set it aside]", "gm: /fight start", "gm: /fight status"):
        step = await damaged.step(line)
        assert step.refused
        assert "cannot read" in step.private
    assert await everything(damaged) == stored

    assert "set aside" in (await damaged.play("gm: [Set it aside]")).public
    assert damaged.pins() == []
    assert (await damaged.step("gm: /gm undo")).refused
    assert "Morag" in (await damaged.play("gm: /fight log")).private
    await damaged.play("gm: /fight export\ngm: /campaign export")
    assert (await damaged.play(OPEN)).fight["waiting_on"] in (["Morag", "Bea"], ["Bea", "Morag"])


async def test_its_campaign_can_be_deleted_from_its_channel(damaged):
    await damaged.play("! thread Gym\ngm: /campaign delete\ngm: [Erase it]")
    assert await sql(damaged, "SELECT * FROM fights") == []
