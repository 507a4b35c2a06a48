from fractions import Fraction

import pytest

from rules.sskiller import checks, events
from tests.rules.sskiller.outings import MISS, dice, do, edit, needed, outing
from tests.support.rules_table import Table


@pytest.mark.parametrize(
    ("total", "skill", "outcome"),
    [
        (11, 11, "success"),
        (12, 11, "failure"),
        (3, 0, "exceptional"),
        (4, 3, "failure"),
        (4, 4, "exceptional"),
        (5, 11, "success"),
        (16, 40, "success"),
        (17, 40, "failure"),
        (18, 40, "mishap"),
    ],
)
def test_k1_a_check_is_3d6_at_the_skill_or_under(total, skill, outcome):
    assert checks.outcome(total, skill) == outcome


def test_k1_a_house_rule_widens_exceptional_successes():
    table = outing(house={"exceptional-up-to": 6})
    table.roll("Treebow", "weapon", dice(6))
    assert table.one(events.Checked).check.outcome == "exceptional"


def test_k2_the_games_own_example_goes_from_9_to_5_to_9():
    table = outing()
    table.set("Treebow", damage="W", location="right arm")
    assert needed(table) == 9
    table.set("Treebow", damage="W", location="torso")
    assert needed(table) == 5
    table.set("Olg", stunned=True)
    assert needed(table) == 9


def test_k2_rounds_once_after_all_the_multipliers():
    factors = {"a": Fraction(1, 2), "b": Fraction(1, 2), "c": Fraction(4)}
    assert checks.modified(11, checks.Modifiers({"arm": -2}, factors)) == 9


@pytest.mark.parametrize(
    ("wounds", "skill"),
    [
        ({"left arm": "W"}, 11),
        ({"head": "W", "left leg": "W"}, 11),
        ({"left leg": "I"}, 6),
        ({"left leg": "I", "right leg": "D"}, 3),
        ({"right arm": "K"}, 11),
        ({"right arm": "K", "left arm": "W"}, 9),
    ],
)
def test_k2_her_own_wounds_lower_her_skill(wounds, skill):
    table = outing()
    for location, level in wounds.items():
        table.set("Treebow", damage=level, location=location)
    assert needed(table) == skill


def test_k2_a_two_handed_weapon_in_one_hand_is_halved_once():
    table = outing(hero={"two_handed": True})
    assert needed(table) == 11
    table.rule("Treebow", circumstance="one-handed")
    assert needed(table) == 6
    table.set("Treebow", damage="I", location="left arm")
    assert needed(table) == 6
    table.rule(clear=True)
    assert needed(table) == 6


def test_k2_a_lamed_target_doubles_the_skill_and_an_incapacitated_one_quadruples_it():
    table = outing(olg={"hero": True})
    table.set("Olg", damage="I", location="left leg")
    assert needed(table) == 22
    table.set("Olg", damage="none")
    table.set("Olg", damage="I", location="head")
    assert needed(table) == 44


def test_k2_a_wounded_monster_counts_as_body_wounded():
    table = outing(olg={"tactic": "manual"}, order="Olg")
    table.set("Olg", damage="W")
    assert needed(table, "Olg", "Treebow") == 5


def test_k2_the_gm_adds_what_the_bot_cannot_know():
    table = outing()
    table.rule(circumstance="darkness")
    table.rule("Treebow", circumstance="darkness")
    table.rule("Treebow", circumstance="underwater", modifier=5, once=True)
    table.rule("Olg", multiplier="quarter")
    assert needed(table) == 4
    assert needed(table) == 6
    table.rule("Treebow", multiplier="double", rolls="attack")
    assert needed(table) == 11
    table.roll("Treebow", "weapon", MISS)
    assert table.one(events.Checked).check.needed == 6


def test_k1_a_plain_check_takes_a_difficulty_and_a_modifier():
    table = Table("sskiller", fight=False)
    table.hero("Treebow", skill=11, row=12)
    edit(table, "Treebow", skill="Climbing", level=12)
    table.roll("Treebow", "climb", dice(7), difficulty="hard", modifier=1)
    check = table.one(events.Checked).check
    assert (check.skill, check.needed, check.succeeded) == ("Climbing", 7, True)


def test_a_stunt_is_rolled_as_the_gm_says():
    table = outing()
    table.give("Treebow", "other", text="I swing from the lamp.")
    table.answer("stunt", "roll", dice(11))
    assert table.one(events.Checked).check.succeeded


def test_the_other_games_options_are_refused_with_advice():
    table = outing()
    assert "no Willpower" in table.refused(table.attack, "Treebow", "Olg", willpower=1)
    assert "no Willpower" in table.refused(table.roll, "Treebow", "weapon", willpower=1)
    assert "very hard" in table.refused(table.roll, "Treebow", "weapon", difficulty=5)
    assert "modifier" in table.refused(table.rule, dice=2)
    assert "no defence roll" in table.refused(table.rule, modifier=1, rolls="defence")
    assert "damage" in table.refused(table.set, "Treebow", wound="battered")
    assert "method:potion" in table.refused(do, table, "Treebow", "heal", "Treebow", method="first-aid")
    assert "started-by" in table.refused(outing(begin=False).begin, jump=True)
