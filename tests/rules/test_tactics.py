"""What NPCs do by themselves."""

import pytest

from rules import events
from tests.rules.parties import MISS, all_hold, blows, party


def test_a_grudge_spreads_out_over_the_foes_least_attacked_this_round():
    table = party(Alf="grudge", Bert="grudge", Cyril="grudge")
    for _ in range(2):
        all_hold(table, MISS * 3)
        assert blows(table) == [("Alf", "Morag"), ("Bert", "Enid"), ("Cyril", "Morag")]


def test_a_grudge_is_borne_against_the_last_attacker_until_she_is_down():
    table = party(Thug="grudge")
    table.attack("Enid", "Thug")
    table.hold("Morag", dice=MISS * 2)
    all_hold(table, MISS)
    assert blows(table) == [("Thug", "Enid")]
    table.set("Enid", wound="trashed")
    all_hold(table, MISS)
    assert blows(table) == [("Thug", "Morag")]


@pytest.mark.parametrize("state", [{"slaps": 1}, {"wound": "battered"}, {"willpower": 9}])
def test_weakest_goes_for_the_worst_off(state):
    table = party(Thug="weakest")
    table.set("Enid", **state)
    all_hold(table, MISS)
    assert blows(table) == [("Thug", "Enid")]


@pytest.mark.parametrize(("pick", "target"), [(0, "Morag"), (1, "Enid")])
def test_random_uses_no_game_dice(pick, target):
    table = party(Thug="random")
    all_hold(table, MISS, picks=[pick])
    assert blows(table) == [("Thug", target)]


def test_a_coward_fights_until_hurt():
    table = party("Morag", Thug="coward")
    all_hold(table, MISS)
    table.set("Thug", slaps=1)
    all_hold(table)
    assert (table.one(events.Escaped).who, table.fight.winner) == ("Thug", "Girls")


def test_a_passive_npc_does_nothing_unless_the_gm_gives_an_order_for_that_round():
    table = party("Morag")
    table.attack("Thug", "Morag")
    all_hold(table, MISS)
    all_hold(table)
    assert blows(table) == []


def test_a_manual_npc_waits_at_its_turn_for_the_gm_and_at_the_deadline_bears_a_grudge():
    table = party("Morag", Thug="manual")
    assert table.asked == [("order", "Morag")]
    all_hold(table)
    assert (table.asked, table.fight.asks[0].gm) == ([("order", "Thug")], True)
    table.lapse(MISS)
    assert (blows(table), table.one(events.Lapsed).names) == ([("Thug", "Morag")], [])


@pytest.mark.parametrize("tactic", ["grudge", "weakest", "random", "coward"])
def test_npcs_leave_the_absent_alone_while_they_have_another_target(tactic):
    table = party(Thug=tactic)
    table.away("Morag")
    all_hold(table, MISS)
    assert blows(table) == [("Thug", "Enid")]
    table.remove("Enid", MISS)
    assert blows(table) == [("Thug", "Morag")]
