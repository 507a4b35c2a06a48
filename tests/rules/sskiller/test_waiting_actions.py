import pytest

from rules import events as shared
from rules.sskiller import events, waiting
from tests.rules.sskiller.outings import HIT, MISS, define, dice, do, outing, place, teach


def wait(table, trigger, rolls="", who="Treebow", **options):
    do(table, who, "wait-for", None, rolls, trigger=trigger, **options)


def blows(table):
    return [(struck.attacker, struck.target) for struck in table.told(events.Struck)]


def test_k16_it_happens_the_moment_a_foe_attacks_and_only_once():
    table = outing()
    table.attack("Olg", "Treebow")
    table.attack("Ulg", "Treebow")
    wait(table, "attacks", dice(MISS, MISS, MISS))
    assert blows(table) == [("Treebow", "Olg"), ("Olg", "Treebow"), ("Ulg", "Treebow")]


@pytest.mark.parametrize("damage", [3, 11])
def test_k16_a_foe_that_it_stuns_or_fells_loses_the_attack(damage):
    table = outing()
    table.attack("Olg", "Treebow")
    wait(table, "attacks", dice(HIT, damage))
    assert blows(table) == [("Treebow", "Olg")]


def test_k16_a_named_foe_alone_sets_it_off():
    table = outing(hero={"magic": 10})
    table.attack("Olg", "Treebow")
    table.attack("Ulg", "Treebow")
    wait(table, "attacks", dice(MISS, HIT), foe="ulg", then="Stun Bolt")
    assert blows(table) == [("Olg", "Treebow")] and table.one(events.PowerUsed).target == "Ulg"


def test_k16_a_foe_who_runs_off_is_caught_as_it_goes():
    table = outing()
    table.give("Olg", "flee")
    wait(table, "moves", dice(HIT, 3))
    assert blows(table) == [("Treebow", "Olg")] and table.combatant("Olg").position == 15


def test_k16_a_foe_arrives_by_coming_within_reach():
    table = outing(olg={"tactic": "grudge"})
    place(table, "Olg", 35)
    wait(table, "arrives")
    assert table.combatant("Olg").position == 20
    table.hold("Treebow", dice=dice(MISS, MISS))
    assert blows(table) == [("Treebow", "Olg"), ("Olg", "Treebow")]


def test_k16_a_foe_arrives_by_joining_the_fight():
    table = outing()
    wait(table, "arrives")
    table.npc("Elg", skill=9, row=4, dice=MISS)
    assert blows(table) == [("Treebow", "Elg")]


def test_k16_doing_something_else_cancels_it():
    table = outing()
    wait(table, "attacks")
    table.attack("Olg", "Treebow")
    do(table, "Treebow", "watch", rolls=MISS)
    assert table.told(events.WaitDropped) and blows(table) == [("Olg", "Treebow")]


def test_k16_a_second_waiter_goes_on_waiting_if_the_first_fells_the_foe():
    table = outing(friend=True)
    table.attack("Olg", "Fern")
    wait(table, "attacks")
    wait(table, "attacks", dice(HIT, 11), who="Fern")
    assert table.combatant("Fern").waiting and not table.combatant("Treebow").waiting


def test_k16_the_gm_fires_a_trigger_given_in_words_and_it_holds_nobody_up():
    table = outing()
    wait(table, "the door opens")
    assert table.asked == [("trigger", "Treebow"), ("order", "Treebow")]
    table.answer("trigger", "later")
    table.step(lambda scene: waiting.fire(scene, scene.find_combatant("Treebow"), scene.find_combatant("Ulg")), MISS)
    assert blows(table) == [("Treebow", "Ulg")]
    wait(table, "the door shuts")
    table.answer("trigger", "now", MISS)
    assert blows(table) == [("Treebow", "Olg")]


@pytest.mark.parametrize(("leap", "attackers"), [([HIT], ["Treebow"]), ([MISS, MISS], ["Olg", "Treebow"])])
def test_k16_only_a_successful_hero_skill_averts_it(leap, attackers):
    table = outing(order="Olg,Treebow", olg={"tactic": "manual"})
    teach(table, "Treebow", "Leap")
    define(table, "Leap", "hero-skills", effect="avert")
    wait(table, "attacks", who="Olg")
    assert table.one(events.LayInWait).plan == ""
    table.attack("Treebow", "Olg", dice=dice(*leap, MISS))
    assert [attacker for attacker, _ in blows(table)] == attackers


def test_k16_the_gm_says_whether_an_undefined_hero_skill_could_avert_it():
    table = outing(order="Olg,Treebow", olg={"tactic": "manual"})
    teach(table, "Treebow", "Leap")
    wait(table, "attacks", who="Olg")
    table.attack("Treebow", "Olg")
    assert table.fight.asks[0].choices == {"0": "Try Leap", "no": "None could"}
    table.answer("avert", "0", dice(HIT, MISS))
    assert blows(table) == [("Treebow", "Olg")] and not table.told(shared.Thwarted)
