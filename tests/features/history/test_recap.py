"""Catching up."""

import pytest

from tests.support.openings import HOLD, fight

pytestmark = pytest.mark.slow

MEANWHILE = """
    bob: /say text:"Where is Morag?"
    bob: /say to:alice text:aspidistra
    gm: /gm hazard character:Morag result:battered
    ! dice 6 6 | 1 | 6
    bob: /attack target:"Thug 1" text:Marmalade
"""


@pytest.mark.parametrize(
    "comes_back", ["alice: /away for:back", "! wait 3h\nalice: /fight status", f"! wait 3h\nalice: {HOLD}"]
)
async def test_one_who_returns_is_offered_what_she_missed(table, comes_back):
    await table.play(
        f'{fight()}bob: /say text:"Morag, old news"\nalice: /away for:2h{MEANWHILE}{comes_back}\n! restart'
    )
    step = await table.play("alice: [Catch me up]")
    assert not step.public and "old news" not in step.private
    for words in ("Down: Thug 1", "**Morag: Battered.**\n-# A hazard", "Where is Morag?"):
        assert words in step.private
    assert ("It is your move" in step.private) == (HOLD not in comes_back)
    assert "aspidistra" in (await table.play("alice: [Note from Prudence]")).private


async def test_saying_that_she_is_back_is_not_acting(table):
    await table.play(f"{fight()}alice: /away for:2h{MEANWHILE}alice: /away for:back")
    assert "Marmalade" in (await table.play("alice: /fight log since-i-acted:true")).private


async def test_a_latecomer_is_offered_it_and_sees_nobody_elses_notes(table):
    await table.play(f"{fight()}alice: {HOLD}{MEANWHILE}cat: /character create name:Enid\ncat: /fight join")
    step = await table.play("cat: [Catch me up]")
    assert "Down: Thug 1" in step.private and "Note from Prudence" not in step.messages[-1].buttons
    assert "Catch me up" not in (await table.play("bob: /fight status")).messages[-1].buttons


async def test_a_mishap_that_was_replaced_is_left_out_and_struck_out_behind_dice(table):
    await table.play("""
        gm: /campaign create name:Outing ruleset:sskiller
        alice: /hero create name:Treebow skill:11 row:12 weapon:sword
        bob: /hero create name:Fern skill:11 row:12 weapon:sword
        gm: /fight start
        alice: /fight join
        bob: /fight join
        gm: /monster add name:Olg skill:10 row:6 tactic:passive
        gm: /fight begin order:Treebow,Fern,Olg
        bob: /away for:3d
    """)
    await table.play("! dice 6 6 6 | 4 | 3 3 3 | 3 3 3 | 3 3 3\nalice: /attack target:Olg")
    post = next(one for one in reversed(table.messages()) if "Dice" in one.buttons)
    recap = [one for one in (await table.play("bob: /away for:back")).messages if one.private][-1]
    assert "- **Fern:" in (await table.press("bob", "Catch me up", on=recap)).private
    assert "taken back" not in (await table.press("bob", "Dice", on=post)).private
    await table.play("gm: /gm sskiller mishap result:nothing")
    assert "- **Fern:" not in (await table.press("bob", "Catch me up", on=recap)).private
    first, *rest = (await table.press("bob", "Dice", on=post)).private.split("\n\n")
    assert "taken back" not in first and "taken back" in rest[0]
