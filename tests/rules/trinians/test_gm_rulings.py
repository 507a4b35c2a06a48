"""Weapons as they are typed, corrections, hazards, and what stays secret."""

import pytest

from rules import events as shared
from rules.board import board_of
from rules.games import GAMES
from rules.refusal import Refused
from rules.trinians import events, kit
from tests.rules.trinians.setups import duel, hurt, school

GAME = GAMES["trinians"]


def armed():
    return GAME.make("m", "Morag", 1, {"weapon": "Hockey-Stick", "add-weapon": "Old Faithful (firearm)"})


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (None, "hockey stick"),
        ("large", "hockey stick"),
        ("old", "Old Faithful"),
        ("firearm", "Old Faithful"),
        ("fists", "unarmed"),
        ("fis", "unarmed"),
        ("bottle", "bottle"),
    ],
)
def test_a_weapon_is_found_by_its_name_or_kind_and_stays_the_same_weapon(typed, name):
    weapon = kit.find_weapon(armed(), typed)
    assert weapon.name == name
    assert kit.find_weapon(armed(), weapon.name) == weapon


@pytest.mark.parametrize(
    ("typed", "reason"), [("blade", "has no"), ("pistol", "has no"), ("c", "could be"), ("", "has no")]
)
def test_a_weapon_that_she_lacks_or_an_ambiguous_one_is_refused(typed, reason):
    with pytest.raises(Refused, match=reason):
        kit.find_weapon(armed(), typed)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("trombone", "What kind"), ("trombone (loud)", "no kind"), ("Unarmed (firearm)", "kind of weapon itself")],
)
def test_a_weapon_of_no_clear_kind_is_refused(typed, reason):
    with pytest.raises(Refused, match=reason):
        kit.read_weapon(typed)


def test_a_weapon_taken_away_after_the_order_gives_way_to_her_usual_one():
    table = duel({"weapon": "knife"}, pace="book")
    table.attack("Morag", "Thug", intent=True)
    table.step(lambda scene: GAME.edit(scene.find("Morag"), {"drop-weapon": "knife"}))
    table.answer("act", dice="1 | 1")
    assert table.one(events.Attacked).kind == "unarmed"


def test_every_ready_made_sheet_is_armed_and_skilled_in_its_weapon():
    for name, options in {**GAME.ready_characters, **GAME.ready_enemies}.items():
        sheet = GAME.make("x", name, 1 if name in GAME.ready_characters else None, options)
        assert sheet.skill(kit.KINDS[sheet.weapons[0].kind].skill) >= 2


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"slaps": 3},
        {"wound": "trashed", "slaps": 1},
        {"wound": "battered", "lingering": True},
        {"bandaged": True},
        {"willpower": 0, "down": False},
        {"surprised": True},
        {"lives": 2},
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(options):
    table = school(Morag={})
    assert table.refused(table.set, "Morag", **options)


def test_a_correction_is_announced_as_it_was_understood():
    table = school(Morag={})
    table.set("Morag", wound="BAT", slaps=1, willpower=4)
    assert table.one(shared.Amended).changes == ["Battered", "1 slap", "4 WP"]


def test_players_never_see_an_npcs_willpower():
    table = duel({"weapon": "large"}, {"tactic": "manual"})
    table.set("Thug", willpower=7)
    assert (table.one(shared.Amended).changes, table.one(shared.Amended).secret) == (
        ["willpower changed"],
        {"willpower": 7},
    )
    table.attack("Thug", "Morag", willpower=1)
    table.attack("Morag", "Thug", dice="5 | 1 | 2 | 1 1 | 1")
    hers, his = table.told(events.Attacked)
    assert (hers.harm.willpower_lost, his.attack.changes) == (0, {})
    assert [board_of(GAME, table.fight, secrets=secrets).rows[1].gauges for secrets in (False, True)] == [{}, {"WP": 5}]


@pytest.mark.parametrize(("modifier", "after"), [(0, ("none", 1, 10)), (1, ("battered", 0, 9)), (3, ("trashed", 0, 8))])
def test_a_hazard_rolls_on_the_damage_table(modifier, after):
    table = school(Morag={})
    table.hazard("Morag", "3", modifier=modifier)
    assert hurt(table["Morag"]) == after


def test_a_hazard_breaks_her_will_only_once():
    table = school(Morag={})
    table.set("Morag", willpower=1)
    table.hazard("Morag", result="battered")
    assert table.told(events.Broken)
    table.hazard("Morag", result="slapped")
    assert not table.told(events.Broken)


def test_only_the_gms_word_kills_and_only_her_word_takes_it_back():
    table = school(Morag={})
    table.hazard("Morag", result="killed")
    table.pass_time("adventure", matron=True)
    assert table["Morag"].down
    assert "is dead" in table.refused(table.hazard, "Morag", result="slapped")
    table.set("Morag", dead=False)
    assert not table["Morag"].down
