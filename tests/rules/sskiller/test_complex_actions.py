import pytest

from rules import orders
from rules.sskiller import events, gm_rulings
from rules.state import copied
from tests.rules.sskiller.outings import HIT, MISS, dice, do, outing, place, teach


def run_past(table, rolls):
    do(table, "Treebow", "combo", "Olg", rolls, first="run past")


def story(table):
    kinds = (events.Struck, events.Moved)
    return [getattr(e, "attacker", None) or f"to {e.end}" for e in table.scene.events if isinstance(e, kinds)]


def test_k15_a_survivor_gets_a_return_blow_before_she_is_past():
    table = outing()
    place(table, "Olg", 5)
    run_past(table, dice(MISS, MISS))
    assert story(table) == ["Treebow", "Olg", "to 15"]
    assert table.told(events.Struck)[0].check.needed == 11


def test_k15_a_long_run_past_is_still_a_full_run():
    table = outing()
    place(table, "Olg", 20)
    run_past(table, dice(MISS, MISS))
    assert story(table) == ["to 15", "Treebow", "Olg", "to 30"]
    assert table.told(events.Struck)[0].check.needed == 6


@pytest.mark.parametrize("damage", [3, 11])
def test_k15_the_stunned_and_the_fallen_return_no_blow(damage):
    table = outing()
    run_past(table, dice(HIT, damage))
    assert story(table) == ["Treebow", "to 10"]


def test_k15_a_return_blow_that_fells_her_stops_the_run():
    table = outing(friend=True)
    run_past(table, dice(MISS, HIT, 14, 10))
    assert story(table) == ["Treebow", "Olg"] and table["Treebow"].down


def test_k15_the_gm_may_waive_the_next_return_blow():
    table = outing()
    table.step(lambda scene: gm_rulings.waive(scene, scene.find_combatant("Treebow")))
    run_past(table, MISS)
    assert table.told(events.BlowWaived) and not table.combatant("Treebow").waived


def test_k15_a_gm_who_is_asked_and_says_nothing_grants_it():
    table = outing(house={"return-blow": "ask"})
    run_past(table, MISS)
    assert table.asked == [("return", "Treebow")]
    table.lapse(MISS)
    assert story(table) == ["Olg", "to 10"]


def monk():
    table = outing(hero={"magic": 10})
    teach(table, "Treebow", "Martial Arts")
    return table


def punch_up(table, rolls, **options):
    do(table, "Treebow", "combo", "Olg", rolls, first="punch", second="martial", third="Stun Bolt", **options)


def test_k15_the_spell_goes_ahead_even_if_the_hero_skill_fails():
    table = monk()
    punch_up(table, dice(HIT, 3, MISS, HIT))
    assert not table.one(events.KnackTried).check.succeeded
    assert table.one(events.PowerUsed).check.needed == 20


def test_k15_nothing_follows_a_punch_that_missed():
    table = monk()
    punch_up(table, MISS)
    assert [skipped.step for skipped in table.told(events.StepSkipped)] == [
        "use Martial Arts on Olg",
        "cast Stun Bolt on Olg",
    ]


def test_k15_steps_may_instead_need_the_one_before_or_nothing():
    table = monk()
    punch_up(table, dice(HIT, 3, MISS), needs="previous")
    assert len(table.told(events.StepSkipped)) == 1
    punch_up(table, dice(MISS, HIT, MISS, MISS), needs="nothing")
    assert len(table.told(events.Struck)) == 2 and table.told(events.PowerUsed)


def test_k15_each_step_may_have_its_own_target_and_the_whole_can_be_given_again():
    table = monk()
    do(
        table,
        "Treebow",
        "combo",
        None,
        dice(MISS, MISS),
        first="attack Olg",
        second="stun bolt on Ulg",
        needs="nothing",
    )
    again = copied(table.combatant("Treebow").last_order)
    assert orders.in_words(table.scene, again) == "attack Olg and then cast Stun Bolt on Ulg"
    table.step(lambda scene: orders.give(scene, scene.find_combatant("Treebow"), again), dice(MISS, MISS))
    assert table.one(events.PowerUsed).target == "Ulg"


@pytest.mark.parametrize(
    ("first", "second", "advice"),
    [("attack", "punch", "one attack"), ("Martial Arts", "punch", "earlier step"), ("attack", "yodel", "run past")],
)
def test_k15_a_chain_that_cannot_be_is_refused(first, second, advice):
    table = monk()
    assert advice in table.refused(do, table, "Treebow", "combo", "Olg", first=first, second=second)
