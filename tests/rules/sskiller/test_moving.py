import pytest

from rules import events as shared
from rules.sskiller import events
from tests.rules.sskiller.outings import HIT, MISS, dice, do, needed, outing, place, teach


def position(table, name="Treebow"):
    return table.combatant(name).position


def test_k12_an_attacker_closes_15_ft_by_herself_and_reaches_5():
    table = outing()
    place(table, "Olg", 35)
    table.attack("Treebow", "Olg")
    assert (position(table), table.one(events.FellShort).feet) == (15, 20)
    assert (needed(table), position(table)) == (11, 30)


@pytest.mark.parametrize(("gap", "move", "skill"), [(20, 15, 11), (35, 30, 6), (0, 16, 6)])
def test_k12_moving_more_than_15_ft_halves_the_skill(gap, move, skill):
    table = outing()
    place(table, "Olg", gap)
    assert needed(table, move=move) == skill


def test_k12_nobody_outruns_30_ft_without_the_hero_skill():
    table = outing()
    assert "30 ft" in table.refused(do, table, "Treebow", "attack", "Olg", move=31)
    do(table, "Treebow", "move", to=-100)
    assert position(table) == -30


def test_k12_a_move_goes_towards_a_target_or_away_from_it():
    table = outing()
    place(table, "Olg", -25)
    do(table, "Treebow", "move", "Olg")
    assert position(table) == -20
    do(table, "Treebow", "move", "Olg", feet=-12)
    assert position(table) == -8


def test_k12_an_archer_stays_put_and_may_back_away():
    table = outing(hero={"ranged": True})
    place(table, "Olg", 100)
    assert (needed(table), position(table)) == (11, 0)
    assert (needed(table, move=-15), position(table)) == (11, -15)


def test_k12_an_npc_closes_by_itself():
    table = outing(olg={"tactic": "grudge"})
    place(table, "Olg", 20)
    table.hold("Treebow", dice=MISS)
    assert position(table, "Olg") == 5


@pytest.mark.parametrize(("house", "turns"), [({}, 2), ({"escape-feet": 61}, 3)])
def test_k12_whoever_flees_to_60_ft_from_every_foe_is_gone(house, turns):
    table = outing(house=house)
    for _ in range(turns):
        assert table.fight.under_way
        table.give("Treebow", "flee")
    assert table.one(shared.Escaped).who == "Treebow" and table.fight.winner == "Monsters"


def test_k12_she_flees_from_the_nearest_foe_and_the_fallen_do_not_count():
    table = outing()
    place(table, "Olg", -10)
    place(table, "Ulg", 80)
    table.give("Treebow", "flee")
    assert position(table) == 30
    table.set("Ulg", damage="I")
    table.give("Treebow", "flee")
    assert table.combatant("Treebow").gone


def test_k11_one_leg_out_halves_movement_and_both_stop_it():
    table = outing()
    table.set("Treebow", damage="I", location="left leg")
    table.give("Treebow", "flee")
    assert position(table) == -15
    table.set("Treebow", damage="I", location="right leg")
    assert "both legs" in table.refused(table.give, "Treebow", "flee")
    assert "out of reach" in table.refused(table.attack, "Treebow", "Olg")


@pytest.mark.parametrize(("running", "feet"), [(HIT, 60), (MISS, 30)])
def test_k14_running_is_a_check_that_doubles_the_run(running, feet):
    table = outing()
    teach(table, "Treebow", "Running")
    table.give("Treebow", "flee", dice=running)
    assert position(table) == -feet


def test_k14_running_is_rolled_only_when_it_is_needed_and_lets_her_act_after_30_ft():
    table = outing()
    teach(table, "Treebow", "Running")
    assert needed(table) == 11
    place(table, "Olg", 35)
    table.attack("Treebow", "Olg", dice=dice(HIT, MISS))
    assert (table.one(events.Struck).check.needed, position(table)) == (11, 30)
