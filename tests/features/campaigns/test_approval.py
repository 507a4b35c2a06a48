"""/campaign approval, and the Approve button."""

import pytest

from tests.support.openings import fight, lobby

pytestmark = pytest.mark.slow

REQUIRE = "gm: /campaign approval required:true\n"
ACE = "eve: /character create name:Ace team-sports:5 biology:5\n"


def requests(table):
    return [message for message in table.messages() if "Approve" in message.buttons]


@pytest.mark.parametrize("game", ["trinians", "sskiller"])
async def test_one_button_approves_a_newcomer_and_brings_her_in(table, game):
    await table.play(f"gm: /campaign create name:Term ruleset:{game}\n{REQUIRE}gm: /fight start")
    ready = (await table.play("eve: [Join]")).messages[0].buttons[0]
    step = await table.press("eve", ready)
    assert (step.fight["order"], step.pings) == ([], ["gm"])
    assert "must approve" in step.private
    await table.play("! restart\neve: [Approve]\n? refused")
    assert (await table.play("gm: [Approve]")).fight["order"] == [ready]
    assert requests(table) == []
    assert (await table.play("gm: /gm undo")).fight["order"] == []
    assert (await table.play("gm: [Approve]")).fight["order"] == [ready]


async def test_a_change_waits_too_and_an_old_button_cannot_approve_it(table):
    await table.play(lobby() + REQUIRE)
    step = await table.play("alice: /character edit team-sports:4")
    assert "Morag" not in step.fight["order"]
    assert "want of your approval: Morag" in (await table.play("gm: [Begin]")).private
    shown = (await table.play("gm: /character show name:Morag")).messages[0]
    assert (await table.play("alice: /character edit team-sports:5")).pings == []
    assert (await table.press("gm", "Approve", on=shown)).refused
    [request] = requests(table)
    assert "Team Sports 5" in request.text
    assert "Morag" in (await table.press("gm", "Approve", on=request)).fight["order"]


async def test_an_import_has_one_button_and_its_player_is_told(table):
    await table.play("gm: /campaign create name:Term\n" + REQUIRE)
    await table.slash("eve", "character import", file=("cast.csv", b"Name,Team Sports\nAce,5\nDeuce,5\n"))
    assert (await table.play("gm: /character list")).private.count("waiting for approval") == 2
    step = await table.play("gm: [Approve]")
    assert (step.pings, requests(table)) == (["eve"], [])
    file = ("cast.csv", b"Name,Marksman\nAce,5\n")
    await table.slash("eve", "character import", file=file, existing="update")
    assert len(requests(table)) == 1


async def test_a_latecomer_cannot_slip_in_a_second_page(table):
    await table.play(fight() + REQUIRE + "eve: [Join]\neve: [Make my own]")
    step = await table.submit("eve", {"name": "Ace", "weapon": "hockey stick"})
    [more] = next(message.buttons for message in step.messages if message.private)
    assert "Ace" in (await table.play("gm: [Approve]")).fight["order"]
    assert "only a GM can change" in (await table.press("eve", more)).private


async def test_a_gms_own_sheets_and_a_new_name_need_none(table):
    await table.play(lobby() + REQUIRE + "gm: /character create name:Matron\ngm: /character edit as:Morag cdt:5")
    assert "Mo" in (await table.play("alice: /character edit name:Mo")).fight["order"]
    assert requests(table) == []


@pytest.mark.parametrize("ending", ["/character retire as:Ace", "/campaign bar member:eve", "/gm undo"])
async def test_the_request_goes_when_there_is_nothing_to_approve(table, ending):
    await table.play("gm: /campaign create name:Term\n" + REQUIRE + ACE)
    assert len(requests(table)) == 1
    await table.play(("" if "undo" in ending else "! thread office\n") + f"gm: {ending}\n! channel general")
    assert requests(table) == []


async def test_turning_it_off_lets_in_those_who_wait(table):
    await table.play(lobby() + REQUIRE + ACE + "eve: /fight join\neve: /campaign approval required:false\n? refused")
    assert "Ace" in (await table.play("gm: /campaign approval required:false")).fight["order"]
    assert requests(table) == []


@pytest.mark.parametrize(
    ("game", "create", "uses"),
    [
        ("trinians", "/character create religious-studies:5", ["/roll skill:biology", "/heal target:Ace"]),
        ("sskiller", "/hero create skill:9 row:9 magic:12 potions:1", ["/cast spell:Zap", "/heal target:Ace"]),
    ],
)
async def test_a_waiting_sheet_does_nothing_between_fights(table, game, create, uses):
    await table.play(f"gm: /campaign create name:Term ruleset:{game}\nbob: {create} name:Old\n{REQUIRE}")
    await table.play(f"eve: {create} name:Ace")
    for line in uses:
        assert "waiting for a GM's approval" in (await table.step(f"eve: {line}")).private
    assert (await table.play("gm: /gm call skill:biology")).pings == ["bob"]
