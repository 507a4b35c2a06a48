"""Orders, declarations and the two paces."""

import pytest

from rules import events, orders, rounds
from rules.trinians import combat
from rules.trinians.events import Attacked, Rolled
from tests.rules.parties import MISS, TRASH, all_hold, blows, declared, party, waiting_on
from tests.support.rules_table import Table


def hang_back(table, name):
    table.step(lambda scene: orders.hang_back(scene, scene.find_combatant(name)))


def test_a_fight_needs_two_sides_and_begins_once():
    table = Table()
    table.girl("Morag")
    assert "two sides" in table.refused(table.begin)
    assert "not begun" in table.refused(table.hold, "Morag")
    table = party()
    assert "already begun" in table.refused(table.begin)


def test_a_brisk_round_asks_everyone_at_once_and_costs_each_one_command():
    table = party(Thug="grudge")
    assert [(ask.kind, ask.shared) for ask in table.fight.asks] == [("order", True)] * 2
    table.attack("Morag", "Thug", intent=True)
    table.attack("Enid", "Thug", intent=True, dice=MISS * 3)
    assert (blows(table), table.fight.round) == ([("Morag", "Thug"), ("Enid", "Thug"), ("Thug", "Enid")], 2)


@pytest.mark.parametrize("pace", ["brisk", "book"])
def test_an_early_order_stays_private_and_can_be_replaced_until_its_moment(pace):
    table = party(pace=pace)
    assert table.give("Enid", "flee", text="Goodbye.") == []
    assert table.attack("Enid", "Thug", text="Marmalade!") == []
    table.hold("Morag", dice=MISS)
    assert (declared(table), table.one(events.Spoke).text) == (["Morag", "Enid"], "Marmalade!")


def test_at_brisk_pace_a_declaration_cannot_gain_willpower_or_change_weapon():
    table = party()
    table.attack("Morag", "Thug")
    assert "Too late" in table.refused(table.attack, "Morag", "Thug", willpower=1)
    assert "Too late" in table.refused(table.attack, "Morag", "Thug", weapon="bottle")
    assert table.attack("Morag", "Thug") == []


def test_an_order_given_after_her_turn_is_for_the_next_round():
    table = party(Thug="manual")
    all_hold(table)
    assert table.attack("Morag", "Thug") == []
    table.hold("Thug")
    assert (table.fight.round, declared(table), waiting_on(table)) == (2, ["Morag"], ["Enid"])


def test_book_pace_asks_one_at_a_time_and_an_intent_waits_for_her_word():
    table = party(pace="book")
    assert table.asked == [("order", "Morag")]
    table.attack("Morag", "Thug", intent=True)
    assert table.asked == [("order", "Enid")]
    table.attack("Enid", "Thug", intent=True)
    assert table.asked == [("act", "Morag")]
    assert table.attack("Enid", "Thug") == []
    table.answer("act", dice=MISS * 2)
    assert table.fight.round == 2


@pytest.mark.parametrize(
    ("changes", "dice", "weapon"),
    [({}, "1 1 1", "bottle"), ({"willpower": 0}, "1", "bottle"), ({"weapon": "spanner"}, "1 1 1", "spanner")],
)
def test_carrying_out_an_intent_keeps_the_weapon_and_willpower_unless_she_gives_others(changes, dice, weapon):
    table = party("Morag", pace="book")
    table.attack("Morag", "Thug", weapon="bottle", willpower=2, intent=True)
    table.attack("Morag", "Thug", dice=f"{dice} | 1", **changes)
    assert table.one(Attacked).weapon == weapon


@pytest.mark.parametrize(
    ("pace", "standing", "asked"),
    [("brisk", None, False), ("brisk", "ask", True), ("book", None, True), ("book", "best", False)],
)
def test_who_is_asked_to_defend(pace, standing, asked):
    table = party("Morag", pace=pace, Thug="grudge")
    if standing:
        table.step(lambda scene: combat.defend(scene, scene.find("Morag"), standing, None))
    table.hold("Morag", dice="5" if asked else "5 | 5")
    assert table.asked == [("defend" if asked else "order", "Morag")]


def test_a_girl_who_hangs_back_is_asked_afresh_when_her_turn_to_declare_comes():
    table = party("Morag,Enid,Dot")
    first_key = table.fight.asks[1].key
    hang_back(table, "Enid")
    assert waiting_on(table) == ["Morag", "Dot"]
    table.hold("Morag")
    assert waiting_on(table) == ["Enid", "Dot"]
    assert table.fight.asks[0].key != first_key
    all_hold(table)
    assert waiting_on(table) == ["Morag", "Enid", "Dot"]


def test_hanging_back_needs_brisk_pace_an_order_still_to_give_and_someone_to_hear():
    table = party(order="Thug,Morag,Enid")
    assert "nobody left" in table.refused(hang_back, table, "Morag")
    table.hold("Enid")
    assert "still to be given" in table.refused(hang_back, table, "Enid")
    table = party(pace="book")
    assert "brisk" in table.refused(hang_back, table, "Enid")


def test_changing_pace_in_mid_round_changes_who_is_asked_and_loses_no_order():
    table = party("Morag,Enid,Dot")
    table.attack("Dot", "Thug", intent=True)
    table.change_fight(pace="book")
    assert waiting_on(table) == ["Morag"]
    table.hold("Morag")
    table.hold("Enid")
    assert table.asked == [("act", "Dot")]
    table.change_fight(MISS, pace="brisk")
    assert (blows(table), waiting_on(table)) == ([("Dot", "Thug")], ["Morag", "Enid", "Dot"])


def test_a_defender_who_has_been_asked_stays_asked_when_the_pace_changes():
    table = party("Morag", pace="book", Thug="grudge")
    table.hold("Morag", dice="5")
    table.change_fight(pace="brisk")
    assert table.asked == [("defend", "Morag")]


def test_the_gm_is_asked_about_a_stunt_at_once_and_the_round_waits_at_that_turn():
    table = party()
    assert "text" in table.refused(table.give, "Enid", "other")
    table.give("Enid", "other", text="I swing from the lamp.")
    assert [(ask.kind, ask.gm) for ask in table.fight.asks] == [("order", False), ("stunt", True)]
    table.attack("Morag", "Thug", dice=MISS)
    assert (table.fight.round, table.asked) == (1, [("stunt", "Enid")])


@pytest.mark.parametrize(
    ("verdict", "dice", "worked"),
    [("works", "", True), ("fails", "", False), ("roll", "5", True), ("roll", "4", False), ("surprise", "", True)],
)
def test_each_verdict_on_a_stunt(verdict, dice, worked):
    table = party("Morag", Alf="passive", Bert="passive")
    table.give("Morag", "other", "Bert", text="Look behind you!")
    table.answer("stunt", verdict, dice)
    assert table.one(events.StuntJudged).worked == worked
    assert [c.name for c in table.fight.present if c.surprised] == ["Bert"] * (verdict == "surprise")


def test_the_gm_may_name_a_stunts_skill_and_difficulty():
    table = party("Morag")
    table.give("Morag", "other", text="I rewire the bell.", willpower=1)
    terms = {"skill": "cdt", "difficulty": 3}
    table.step(lambda scene: orders.judge(scene, scene.find_combatant("Morag"), "roll", terms), "3 1")
    assert (table.one(Rolled).test.skill, table.one(events.StuntJudged).worked) == ("CDT", True)


@pytest.mark.parametrize(("options", "skill"), [({}, "Track & Field"), ({"skill": "bio"}, "Biology")])
def test_a_stunt_that_nobody_judges_is_rolled_for(options, skill):
    table = party("Morag")
    table.give("Morag", "other", text="Frogs.", options=options)
    table.lapse("5")
    assert table.one(Rolled).test.skill == skill


def test_a_verdict_does_not_pass_to_the_stunt_that_replaces_it():
    table = party()
    table.give("Enid", "other", text="I tie my shoelace.")
    table.answer("stunt", "works")
    table.give("Enid", "other", text="I win the fight.")
    assert ("stunt", "Enid") in table.asked


def test_a_held_round_is_declared_but_not_played_until_the_gm_releases_it():
    table = party("Morag")
    table.change_fight(hold_rounds=True)
    for release in (lambda: table.answer("release", dice=MISS), lambda: table.lapse(MISS)):
        table.attack("Morag", "Thug")
        assert (declared(table), table.asked) == (["Morag"], [("release", None)])
        release()
        assert blows(table) == [("Morag", "Thug")]


def test_a_paused_fight_takes_orders_and_plays_none():
    table = party("Morag")
    assert "not paused" in table.refused(table.step, rounds.resume)
    table.step(rounds.pause)
    assert "already paused" in table.refused(table.step, rounds.pause)
    assert table.attack("Morag", "Thug") == []
    table.step(rounds.resume, TRASH)
    assert table.fight.winner == "Girls"


def test_a_fight_keeps_the_house_rules_that_it_began_with():
    table = party()
    table.scene.house_rules["morale"] = False
    assert table.scene.house("morale") is True
    table.end()
    assert table.scene.house("morale") is False
