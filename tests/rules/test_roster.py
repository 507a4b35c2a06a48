"""Joining, leaving and ending."""

import pytest

from rules import events, rounds
from tests.rules.parties import MISS, all_hold, blows, party, waiting_on
from tests.support.rules_table import Table


def test_several_npcs_are_numbered_on_from_those_already_here():
    table = Table()
    table.npc("Thug", count=2)
    table.npc("thug", count=2)
    assert table.order == ["Thug 1", "Thug 2", "thug 3", "thug 4"]


def test_a_name_is_taken_however_it_is_spelled():
    table = party("Zoë")
    assert "already a Zoë" in table.refused(table.npc, "ZOE")
    assert "already a Thug" in table.refused(table.girl, "t h u g")


def test_a_fight_holds_a_hundred():
    table = Table()
    table.npc("Thug", count=100)
    assert "100 combatants" in table.refused(table.girl, "Morag")
    table.remove("Thug 7")
    table.girl("Morag")
    assert len(table.order) == 100


def test_nobody_joins_twice_or_while_down_or_from_another_fight():
    table = party()
    table.girl("Dot", join=False)
    assert "already in" in table.refused(table.join, "Morag")
    table.set("Dot", wound="trashed")
    assert "is down" in table.refused(table.join, "Dot")
    table.scene.busy = {table["Dot"].id: 7}
    assert "another fight" in table.refused(table.join, "Dot")


def test_a_side_is_the_same_side_however_it_is_spelled():
    table = party()
    table.npc("Matron", side="GIRLS")
    assert table.combatant("Matron").side == "Girls"


def test_reinforcements_act_last_from_the_next_round():
    table = party("Morag")
    table.npc("Bull")
    all_hold(table)
    all_hold(table, MISS)
    assert (table.order, blows(table)) == (["Morag", "Thug", "Bull"], [("Bull", "Morag")])


def test_removing_the_one_who_is_awaited_lets_the_round_go_on():
    table = party()
    table.attack("Enid", "Thug")
    table.remove("Morag", MISS)
    assert (table.fight.round, table.order, waiting_on(table)) == (2, ["Enid", "Thug"], ["Enid"])


def test_removing_a_declared_target_turns_the_attack():
    table = party(Alf="passive", Bert="passive")
    table.attack("Morag", "Alf")
    table.remove("Alf")
    table.hold("Enid", dice=MISS)
    assert blows(table) == [("Morag", "Bert")]


def mid_swing():
    table = party(pace="book", Alf="grudge", Bert="passive")
    table.hold("Morag")
    table.hold("Enid", dice="5")
    return table


def test_removing_a_defender_wastes_the_blow():
    table = mid_swing()
    table.remove("Morag")
    assert (table.one(events.Thwarted).who, table.fight.round) == ("Alf", 2)


def test_a_blow_already_rolled_lands_though_its_attacker_is_removed():
    table = mid_swing()
    table.remove("Alf")
    table.answer("defend", "dodge", "1 | 1")
    assert table["Morag"].slaps == 1


def test_removing_a_girl_takes_her_stunt_off_the_gms_desk():
    table = party()
    table.give("Enid", "other", text="Frogs.")
    table.remove("Enid")
    assert table.asked == [("order", "Morag")]


@pytest.mark.parametrize("paused", [False, True])
def test_removing_the_last_of_a_side_ends_the_fight(paused):
    table = party()
    if paused:
        table.step(rounds.pause)
    table.remove("Thug")
    assert (table.one(events.Ended).winner, table.fight.asks, table.fight.paused) == ("Girls", [], False)


def test_a_removed_girl_keeps_her_wounds_and_comes_back_as_a_latecomer():
    table = party()
    table.set("Morag", wound="battered")
    table.remove("Morag")
    table.join("Morag")
    assert (table["Morag"].wound, table.order, waiting_on(table)) == ("battered", ["Enid", "Thug", "Morag"], ["Enid"])


def test_nobody_wins_when_both_sides_run_away():
    table = party("Morag")
    table.give("Thug", "flee")
    table.give("Morag", "flee")
    assert table.one(events.Ended).winner is None


def test_an_unknown_winner_is_refused_with_the_sides():
    table = party()
    assert "Girls, Enemies" in table.refused(table.end, "Belgium")
