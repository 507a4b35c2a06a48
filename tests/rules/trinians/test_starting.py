"""T6 to T8."""

import pytest

from rules import events as shared
from rules.trinians import events, opening
from tests.support.rules_table import Table


def lobby(*girls, tactic="passive", **table_options):
    table = Table(**table_options)
    table.npc("Thug", team_sports=2, tactic=tactic)
    for name in girls or ["Morag"]:
        table.girl(name)
    return table


def goad(table, who="Morag", target="Thug", text="Call that a moustache?"):
    table.step(lambda scene: opening.goad(scene, scene.find_combatant(who), scene.find_combatant(target), text))


@pytest.mark.parametrize(("starter", "left"), [("Morag", 9), (None, 10), ("Thug", 10)])
def test_t6_a_girl_pays_to_start_a_fight_and_an_enemy_does_not(starter, left):
    table = lobby()
    table.begin("Morag", started_by=starter)
    assert (table["Morag"].willpower, table["Thug"].willpower) == (left, 3)
    assert table.one(shared.Began).willpower_paid == 10 - left


def test_t6_she_cannot_pay_with_her_last_point():
    table = lobby()
    table.set("Morag", willpower=1)
    assert "no WP to spare" in table.refused(table.begin, "Morag", started_by="Morag")


@pytest.mark.parametrize("starter", [None, "Thug"])
def test_t6_surprising_an_enemy_needs_a_girl_to_pay(starter):
    table = lobby()
    assert "who pays" in table.refused(table.begin, "Morag", surprised="Thug", started_by=starter)


@pytest.mark.parametrize("starter", [None, "Thug"])
def test_t6_being_ambushed_is_free(starter):
    table = lobby()
    table.begin("Morag", surprised="Morag", started_by=starter)
    assert (table["Morag"].willpower, table.combatant("Morag").surprised) == (10, True)


def test_t6_a_girl_who_surprises_a_girl_pays():
    table = Table()
    table.girl("Morag")
    table.girl("Enid", side="Lower Fifth")
    assert "who pays" in table.refused(table.begin, "Morag", surprised="Enid")


@pytest.mark.parametrize(
    ("house", "first"), [({}, "1 1"), ({"goaded-penalty": 0}, "1 1 1"), ({"goaded-penalty": 5}, "1")]
)
def test_t7_a_goaded_enemy_starts_it_for_free_and_loses_the_goaded_penalty_once(house, first):
    table = lobby(tactic="grudge", house=house)
    goad(table)
    assert [(ask.kind, ask.gm) for ask in table.fight.asks] == [("goad", True)]
    table.answer("goad", "bites", dice="3")
    assert (table.fight.round, table["Morag"].willpower) == (1, 10)
    table.attack("Morag", "Thug", dice=f"1 | 1 | {first} | 1")
    table.hold("Morag", dice="1 1 1 | 1")


def test_t7_he_goes_for_whoever_goaded_him():
    table = lobby("Enid", "Morag", tactic="grudge")
    goad(table)
    table.answer("goad", "bites", dice="6 1")
    table.hold("Enid")
    table.hold("Morag", dice="1 1 | 1")
    assert table.one(events.Attacked).target == "Morag"


@pytest.mark.parametrize("reply", [lambda table: table.answer("goad", "ignores"), Table.lapse])
def test_t7_nothing_begins_if_the_gm_says_no_or_nothing(reply):
    table = lobby()
    goad(table)
    reply(table)
    assert (table.fight.phase, table.fight.asks, table.one(events.GoadAnswered).bites) == ("setup", [], False)


def test_t7_a_goad_is_in_words_at_a_foe_one_at_a_time_before_the_fight():
    table = lobby("Morag", "Enid")
    assert "another side" in table.refused(goad, table, target="Enid")
    assert "text" in table.refused(goad, table, text="")
    goad(table)
    assert "One goad" in table.refused(goad, table, "Enid")
    table.begin("Morag")
    assert "goad" not in dict(table.asked)
    assert "has begun" in table.refused(goad, table)


def test_t7_a_goad_is_dropped_with_its_target():
    table = lobby()
    goad(table)
    table.remove("Thug")
    assert table.fight.asks == []


@pytest.mark.parametrize(
    ("dice", "order"),
    [("2 6 4", "BCA"), ("3 3 1 | 2 5", "BAC"), ("4 4 4 | 1 6 6 | 2 3", "CBA"), ("1 6 1 | 5 5 | 2 1", "BAC")],
)
def test_t8_initiative_is_one_die_each_with_ties_rolled_again(dice, order):
    table = lobby("A", "B", "C")
    table.npc("Bursar")
    table.begin(dice=dice)
    assert table.order == [*order, "Thug", "Bursar"]


def test_t8_enemies_who_get_the_jump_go_first():
    table = lobby("A", "B")
    table.begin(jump=True, dice="1 2")
    assert table.order == ["Thug", "B", "A"]


def test_t8_an_order_from_the_gm_needs_no_roll_and_the_rest_follow_it():
    table = lobby("A", "B", "C")
    table.begin("C")
    assert table.order == ["C", "A", "B", "Thug"]


def test_t8_initiative_is_rolled_once_a_fight_and_latecomers_go_last_from_the_next_round():
    table = lobby()
    table.begin(dice="1")
    table.girl("Enid")
    assert table.asked == [("order", "Morag")]
    table.hold("Morag")
    assert (table.order, table.asked) == (["Morag", "Thug", "Enid"], [("order", "Morag"), ("order", "Enid")])
