"""Deadlines, standing orders, absence, and fights that nobody is watching."""

import pytest

from rules import events, rounds
from rules.state import Order
from tests.rules.parties import MISS, TRASH, all_hold, blows, declared, party, waiting_on


def attack_on(table, name, **fields):
    return Order(action="attack", target=table[name].id, **fields)


def test_at_the_deadline_the_late_hold_and_are_named():
    table = party()
    table.attack("Enid", "Thug")
    table.lapse(MISS)
    assert table.one(events.Lapsed).names == ["Morag"]
    assert (table.told(events.Held)[0].who, blows(table), table.fight.round) == ("Morag", [("Enid", "Thug")], 2)


def test_at_the_deadline_a_declared_intent_is_carried_out_as_declared():
    table = party("Morag", pace="book")
    table.stand("Morag", fallback=Order(action="flee"))
    table.attack("Morag", "Thug", willpower=1, intent=True)
    table.lapse("1 1 | 1")
    assert table["Morag"].willpower == 9


def test_at_the_deadline_she_defends_as_best_she_can_and_spends_nothing():
    table = party("Morag", pace="book", Thug="grudge")
    table.hold("Morag", dice="5")
    table.lapse("5")
    assert (blows(table), table["Morag"].willpower) == ([("Thug", "Morag")], 10)


def test_a_fallback_waits_for_the_deadline_and_its_willpower_is_for_its_own_target_only():
    table = party("Morag", Alf="passive", Bert="passive")
    table.stand("Morag", fallback=attack_on(table, "Bert", willpower=1))
    assert waiting_on(table) == ["Morag"]
    table.lapse("5 1 | 1 | 6")
    table.lapse(MISS)
    assert (blows(table), table["Morag"].willpower) == ([("Morag", "Alf")], 9)


def test_a_standing_attack_is_her_order_until_its_target_is_down():
    table = party(Alf="passive", Bert="passive")
    table.stand("Morag", keep=attack_on(table, "Bert"))
    for dice in (MISS, TRASH):
        assert waiting_on(table) == ["Enid"]
        table.hold("Enid", dice=dice)
        assert blows(table) == [("Morag", "Bert")]
    assert waiting_on(table) == ["Morag", "Enid"]


def test_she_can_replace_a_standing_order_while_the_round_waits():
    table = party()
    table.stand("Morag", keep=attack_on(table, "Thug"))
    assert declared(table) == []
    table.hold("Morag")
    table.hold("Enid")
    assert (blows(table), table.fight.round) == ([], 2)


def test_fleeing_when_battered_comes_before_a_standing_attack():
    table = party()
    table.stand("Morag", keep=attack_on(table, "Thug"), flee_when_hurt=True)
    table.set("Morag", slaps=2)
    table.hold("Enid", dice=MISS)
    table.set("Morag", wound="battered")
    table.hold("Enid")
    assert table.combatant("Morag").gone


@pytest.mark.parametrize(("when_hurt", "slaps", "spent"), [(False, 0, 2), (True, 0, 0), (True, 1, 2)])
def test_standing_willpower_goes_on_every_defence_or_only_when_hurt(when_hurt, slaps, spent):
    table = party("Morag", Thug="grudge")
    table.stand("Morag", guard_willpower=2, guard_when_hurt=when_hurt)
    table.set("Morag", slaps=slaps)
    for _ in range(2):
        table.hold("Morag", dice="5 | 5" + " 1" * spent)
    assert table["Morag"].willpower == 10 - 2 * spent


def test_standing_orders_forget_their_targets_when_the_fight_ends():
    table = party()
    table.stand("Morag", keep=attack_on(table, "Thug"), fallback=attack_on(table, "Thug", willpower=2))
    table.end()
    assert (table["Morag"].standing.keep, table["Morag"].standing.fallback) == (None, Order(action="attack"))


@pytest.mark.parametrize("pace", ["brisk", "book"])
def test_nobody_waits_for_the_absent_to_order_or_defend(pace):
    table = party(pace=pace)
    table.away("Morag")
    table.attack("Thug", "Morag")
    assert waiting_on(table) == ["Enid"]
    table.hold("Enid", dice=MISS)
    assert (table.fight.round, waiting_on(table)) == (2, ["Enid"])


def test_a_girl_on_autopilot_fights_by_her_tactic():
    table = party()
    table.step(lambda scene: setattr(scene.find_combatant("Morag"), "tactic", "grudge"))
    all_hold(table, MISS)
    assert blows(table) == [("Morag", "Thug")]


def unattended():
    table = party("Morag")
    table.stand("Morag", MISS, keep=attack_on(table, "Thug"))
    return table


@pytest.mark.parametrize("go", [lambda table: table.answer("carry_on", dice=MISS), lambda table: table.lapse(MISS)])
def test_a_round_with_nobody_to_ask_waits_for_carry_on_or_its_deadline(go):
    table = unattended()
    for number in (2, 3):
        assert (table.fight.round, table.asked) == (number, [("carry_on", None)])
        assert table.step() == []
        go(table)
        assert table.told(events.Lapsed) == []


def test_an_order_carries_on_too():
    table = unattended()
    table.hold("Morag")
    assert (table.fight.round, table.asked) == (3, [("carry_on", None)])


def test_after_two_silent_rounds_the_next_opens_paused_and_resuming_starts_the_count_again():
    table = party()
    for number in (3, 5):
        table.lapse()
        assert not table.fight.paused
        table.lapse()
        assert (table.fight.round, table.fight.paused, table.one(events.Paused).deserted) == (number, True, True)
        table.step(rounds.resume)


def test_one_answer_a_round_keeps_a_fight_going():
    table = party()
    for _ in range(8):
        table.hold("Enid")
        table.lapse()
    assert (table.fight.round, table.fight.paused) == (9, False)


def test_rounds_that_the_gm_skips_are_not_silent():
    table = party()
    for _ in range(8):
        table.lapse(skipped=True)
    assert (table.fight.round, table.fight.paused) == (9, False)


def test_after_five_rounds_with_no_command_the_next_opens_paused():
    table = unattended()
    for _ in range(5):
        assert not table.fight.paused
        table.lapse(MISS)
    assert (table.fight.round, table.fight.paused) == (7, True)
