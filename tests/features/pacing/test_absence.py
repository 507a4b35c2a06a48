"""What the bot may do while people are away, and what ends when they are back."""

import pytest

from tests.support.openings import HOLD, fight

pytestmark = pytest.mark.slow

ALICE_GOES_MISSING = f"bob: {HOLD}\n! wait 24h\nbob: {HOLD}\n! wait 24h\n"
GM_PLAYS = """
    gm: /fight start
    gm: /character create name:Morag
    gm: /fight join
    bob: /character create name:Bea
    bob: /fight join
    gm: /npc add name:Thug tactic:passive
    gm: /fight begin
"""


@pytest.mark.parametrize("needs_gm", ['gm: /gm set character:"Thug 1" tactic:manual', "gm: /gm pace hold-rounds:true"])
async def test_a_fight_does_not_run_away_while_the_gm_is_away(table, needs_gm):
    await table.play(f"{fight()}{needs_gm}\ngm: /gm ruling dice:-9 difficulty:6\ngm: /away for:3d")
    step = await table.play(
        'alice: /orders keep-attacking:"Thug 2"\n! dice 1 1 1 1 1 1\nbob: /orders keep-attacking:"Thug 2"'
    )
    assert (step.fight["round"], step.fight["paused"]) == (2, False)
    assert "Carry on" in step.public and "Deadline missed" not in step.public


async def test_a_gm_whose_own_character_is_missing_is_told_of_the_pause(table):
    step = await table.play(GM_PLAYS + "! wait 47h\n! wait 2h")
    assert step.fight["paused"] and step.pings == ["gm"]


async def test_a_gm_who_is_away_is_told_of_the_pause_once_she_is_back(table):
    step = await table.play(fight() + "gm: /away for:5d\n! wait 4d")
    assert step.fight["paused"] and "gm" not in step.pings
    assert (await table.play("! wait 25h")).pings == ["gm"]
    assert (await table.play("alice: /away for:1h\n! wait 30d")).pings == []


async def test_autopilot_ends_wherever_she_comes_back(table):
    await table.play(f"! thread Gym\n{fight()}{ALICE_GOES_MISSING}gm: [Autopilot]")
    step = await table.play("! channel general\nalice: /away for:back\n! thread Gym")
    assert step.fight["waiting_on"] == ["Morag", "Prudence"]


async def test_the_board_that_brings_her_back_shows_her_back(table):
    step = await table.play(f"{fight()}{ALICE_GOES_MISSING}gm: [Autopilot]\nalice: /fight status")
    assert "autopilot" not in step.private and "Waiting for Morag" in step.private


@pytest.mark.parametrize("left_to_bot", ["gm: /gm set character:Morag tactic:grudge", "alice: /orders fallback:attack"])
async def test_the_bot_spends_no_magical_energy_unbidden(table, left_to_bot):
    await table.play(
        fight().replace('"hockey stick"', "magic") + f"gm: /gm set character:Morag energy:3\n{left_to_bot}"
    )
    step = await table.play("gm: /gm skip")
    assert step.dice and step.characters["Morag"]["energy"] == 3


async def test_a_standing_attack_is_not_taken_up_again_when_its_target_wakes(table):
    await table.play(fight() + 'gm: /gm pace pace:book\nbob: /orders keep-attacking:"Thug 2" willpower:3')
    await table.play('gm: /gm set character:"Thug 2" wound:trashed\ngm: /gm set character:"Thug 2" down:false')
    step = await table.play(f"alice: {HOLD}")
    assert (step.fight["waiting_on"], step.characters["Prudence"]["willpower"]) == (["Prudence"], 10)
