"""T12 to T16."""

import pytest

from rules import events as shared
from rules.state import Order
from rules.trinians import events
from tests.rules.trinians.setups import defend, duel, ones, under_fire

ALL_ROUNDER = {"team_sports": 2, "marksman": 1, "religious_studies": 3, "cdt": 4}


@pytest.mark.parametrize(
    ("weapon", "dice"),
    [
        ("unarmed", 3),
        ("improvised", 3),
        ("blade", 3),
        ("large", 3),
        ("firearm", 2),
        ("missile", 2),
        ("magic", 4),
        ("vehicle", 5),
    ],
)
def test_t12_the_weapon_chooses_the_attack_pool(weapon, dice):
    table = duel({**ALL_ROUNDER, "weapon": weapon})
    table.set("Morag", energy=1)
    table.attack("Morag", "Thug", dice=f"{ones(dice)} | 1")
    assert table.one(events.Attacked).kind == weapon


@pytest.mark.parametrize(
    ("held", "against", "how", "dice"),
    [
        ("improvised", "unarmed", "parry", 3),
        ("blade", "large", "parry", 3),
        ("large", "blade", "parry", 3),
        ("unarmed", "blade", "dodge", 1),
        ("firearm", "blade", "dodge", 1),
        ("missile", "blade", "dodge", 1),
        ("vehicle", "blade", "dodge", 1),
        ("large", "firearm", "dodge", 1),
        ("large", "missile", "dodge", 1),
        ("large", "magic", "resist", 4),
        ("large", "vehicle", "resist", 5),
    ],
)
def test_t13_left_to_itself_a_defence_is_the_largest_pool_allowed(held, against, how, dice):
    table = under_fire({**ALL_ROUNDER, "weapon": held}, against)
    table.hold("Morag", dice=f"1 | {ones(dice)}")
    assert (table.one(events.Attacked).defence.how, table["Morag"].willpower) == (how, 10)


def test_t13_a_tie_is_a_dodge():
    table = under_fire({"team_sports": 1, "track_and_field": 1, "weapon": "large"})
    table.hold("Morag", dice="1 | 1 1")
    assert table.one(events.Attacked).defence.how == "dodge"


def test_t13_a_standing_defence_lasts_but_its_willpower_is_for_one_roll():
    table = under_fire({"team_sports": 3, "weapon": "large"})
    defend(table, "Morag", "dodge", 2)
    table.hold("Morag", dice="5 | 5 1 1")
    table.attack("Thug", "Morag")
    table.hold("Morag", dice="5 | 5")
    table.end()
    assert (table["Morag"].willpower, table["Morag"].defence) == (8, "dodge")


def test_t13_a_standing_defence_that_is_not_allowed_gives_way_and_spends_nothing():
    table = under_fire({"team_sports": 3, "track_and_field": 1, "weapon": "large"}, "firearm")
    defend(table, "Morag", "parry", 2)
    table.hold("Morag", dice="1 | 1 1")
    assert table["Morag"].willpower == 10


def test_t13_a_defence_that_she_cannot_make_is_refused():
    table = under_fire(pace="book")
    assert "nothing to parry with" in table.refused(defend, table, "Morag", "parry")
    table.hold("Morag", dice="5")
    for how in ("parry", "resist", "ask"):
        assert "can dodge" in table.refused(defend, table, "Morag", how)


def test_t13_the_buttons_offer_each_allowed_defence_and_the_willpower_she_can_spare():
    table = under_fire({"team_sports": 1, "weapon": "large"}, pace="book")
    table.set("Morag", willpower=3)
    table.hold("Morag", dice="5")
    assert list(table.fight.asks[0].choices) == ["dodge", "parry", "parry+1", "parry+2"]
    table.answer("defend", "parry+2", dice="5 1 1 1")
    assert table["Morag"].willpower == 1


@pytest.mark.parametrize(
    ("dice", "hit"), [("5 5 | 5 1 | 1", True), ("5 5 | 5 6", False), ("1 1 | 1 1", False), ("5 4 | 6 6", False)]
)
def test_t14_an_attack_hits_only_with_more_successes(dice, hit):
    table = duel({"team_sports": 1}, {"track_and_field": 1})
    table.attack("Morag", "Thug", dice=dice)
    assert (table.one(events.Attacked).hit, table["Thug"].slaps) == (hit, int(hit))


def test_t14_the_attack_is_rolled_paid_for_and_shown_before_the_defender_is_asked():
    table = duel(pace="book")
    table.attack("Thug", "Morag", willpower=1)
    table.hold("Morag", dice="5 2")
    assert (table.one(events.Swung).attack.roll.faces, table["Thug"].willpower) == ([5, 2], 2)
    assert table.asked == [("defend", "Morag")]
    defend(table, "Morag", "dodge", 1, dice="6 1")
    assert (table.one(events.Attacked).hit, table["Morag"].willpower, table["Morag"].defence) == (False, 9, None)


@pytest.mark.parametrize(("pace", "how"), [("book", "ask"), ("brisk", "ask"), ("brisk", "dodge")])
def test_t14_against_no_successes_nobody_is_asked_and_her_willpower_is_kept(pace, how):
    table = under_fire(pace=pace)
    table.stand("Morag", guard_willpower=1)
    defend(table, "Morag", how, 2)
    table.hold("Morag", dice="1 | 1")
    assert (table.asked, table["Morag"].willpower, table["Morag"].defence_willpower) == ([("order", "Morag")], 10, 2)


def test_t15_one_defence_stands_for_an_npc_whatever_wounds_come():
    table = duel({"team_sports": 1}, {"track_and_field": 3}, single_defence=True)
    table.attack("Morag", "Thug", dice="5 5 | 6 1 1 1 | 4")
    assert table["Thug"].wound == "battered"
    table.attack("Morag", "Thug", dice="5 1")
    blow = table.one(events.Attacked)
    assert (blow.hit, blow.defence_stands, blow.defence.roll.faces) == (False, True, [6, 1, 1, 1])


def test_t15_a_girl_is_asked_only_the_first_time_and_a_bad_roll_stands_too():
    table = under_fire(pace="book", single_defence=True)
    table.hold("Morag", dice="5")
    table.answer("defend", "dodge", dice="1 | 1")
    table.attack("Thug", "Morag")
    table.hold("Morag", dice="5 | 1")
    assert table["Morag"].slaps == 2


def test_t15_calling_for_it_again_calls_for_a_new_roll():
    table = duel(single_defence=True)
    table.attack("Morag", "Thug", dice="1 | 6")
    for wanted in (False, True):
        table.step(lambda scene, wanted=wanted: scene.game.set_up(scene.fight, {"single-defence": wanted}))
    table.attack("Morag", "Thug", dice="1 | 2")
    assert not table.one(events.Attacked).defence_stands


def test_t16_a_surprised_target_rolls_no_defence_and_loses_no_turn():
    table = duel(thug={"tactic": "grudge"}, surprised="Thug")
    table.attack("Morag", "Thug", dice="5 | 1 | 1 | 1")
    assert [(blow.attacker, blow.defence is None) for blow in table.told(events.Attacked)] == [
        ("Morag", True),
        ("Thug", False),
    ]


def test_t16_a_surprised_girl_is_not_asked_to_defend():
    table = under_fire(pace="book", surprised="Morag")
    table.hold("Morag", dice="5 | 1")
    assert table["Morag"].slaps == 1


@pytest.mark.parametrize(
    ("house", "dice", "lasts"),
    [
        ({}, "5 | 1", False),
        ({}, "4", False),
        ({"surprise-ends": "hit"}, "5 | 1", False),
        ({"surprise-ends": "hit"}, "4", True),
    ],
)
def test_t16_surprise_ends_at_a_hit_and_by_default_at_a_miss(house, dice, lasts):
    table = duel(surprised="Thug", house=house)
    table.attack("Morag", "Thug", dice=dice)
    assert (table.one(events.Attacked).hit, table.combatant("Thug").surprised) == (dice != "4", lasts)


def test_t17_magic_needs_no_place_on_the_sheet_and_costs_one_energy_hit_or_miss():
    table = duel()
    assert "no Magical Energy" in table.refused(table.attack, "Morag", "Thug", weapon="magic")
    table.set("Morag", energy=2)
    table.attack("Morag", "Thug", weapon="magic", dice="1 | 1")
    assert table["Morag"].energy == 1


def test_t17_a_spell_whose_energy_has_gone_since_comes_to_nothing():
    table = duel(pace="book")
    table.set("Morag", energy=1)
    table.attack("Morag", "Thug", weapon="magic", intent=True)
    table.set("Morag", energy=0)
    table.answer("act")
    assert "Energy" in table.one(shared.Thwarted).reason


def test_t17_a_witch_with_no_energy_uses_her_fists():
    table = duel(thug={"weapon": "magic", "tactic": "grudge"})
    table.hold("Morag", dice="1 | 1")
    assert table.one(events.Attacked).kind == "unarmed"


def test_t17_a_standing_attack_by_magic_stops_with_her_energy():
    table = duel()
    table.set("Morag", energy=1)
    table.stand("Morag", "1 | 1", keep=Order(action="attack", target=table["Thug"].id, weapon="magic"))
    assert (table.fight.round, table.asked) == (2, [("order", "Morag")])
