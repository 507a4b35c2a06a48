"""What a stunt's effects do, in each game."""

from fractions import Fraction

import pytest

from rules import events, stunts
from rules.board import board_of
from rules.games import GAMES
from rules.ruleset import RuleSet
from rules.sskiller.events import Imperilled, Reeled, Struck
from rules.state import Verdict
from rules.trinians.events import Attacked
from tests.support.odds import column, odds
from tests.support.rules_table import Table

SHEETS = {"trinians": {}, "sskiller": {"skill": 10, "row": 5}}
MISS = {"trinians": "1 | 1", "sskiller": "6 6 5"}
any_game = pytest.mark.parametrize("game", GAMES)


def party(game, order="Morag,Enid,Thug,Bull", pace="brisk", thug="passive", **morag):
    table = Table(game, pace=pace)
    table.character("Morag", **SHEETS[game], **morag)
    table.character("Enid", **SHEETS[game])
    table.npc("Thug", tactic=thug, **SHEETS[game])
    table.npc("Bull", tactic="passive", **SHEETS[game])
    table.begin(order=order)
    return table


def judge(table, effect, who=None, judgement="works", dice="", actor="Morag", **more):
    def change(scene):
        named = [c.id for c in scene.find_combatants(who)]
        verdict = Verdict(judgement=judgement, effect=effect, who=named, **more)
        stunts.judge(scene, scene.find_combatant(actor), verdict)

    return table.step(change, dice)


def pull(table, effect, who=None, **more):
    """Morag's stunt is aimed at the Thug, and Enid holds."""
    table.give("Morag", "other", "Thug", text="Catch!")
    table.hold("Enid")
    return judge(table, effect, who, **more)


def marks(table):
    return {row.name: row.marks for row in board_of(table.game, table.fight).rows if row.marks}


@any_game
def test_a_foe_loses_just_one_turn(game):
    table = party(game, thug="grudge")
    pull(table, "loses-turn")
    assert (table.one(events.TurnLost).who, table.fight.round, marks(table)) == ("Thug", 2, {})
    table.hold("Morag")
    table.hold("Enid", dice=MISS[game])
    assert table.told(Attacked | Struck)


@any_game
@pytest.mark.parametrize("pace", ["brisk", "book"])
def test_a_player_who_has_acted_loses_her_next_turn_and_is_not_asked_for_it(game, pace):
    table = party(game, "Enid,Morag,Thug,Bull", pace)
    table.hold("Enid")
    table.give("Morag", "other", text="Oops.")
    judge(table, "loses-turn", "Enid")
    assert table.asked == [("order", "Morag")]
    table.hold("Morag")
    assert [e.who for e in table.log if isinstance(e, events.TurnLost)] == ["Enid"]
    assert [e.who for e in table.log if isinstance(e, events.Declared)].count("Enid") == table.game.declares
    assert table.fight.round == 3 and ("order", "Enid") in table.asked


@any_game
def test_a_lost_turn_takes_its_stunt_with_it_and_its_words_are_posted(game):
    table = party(game)
    table.give("Morag", "other", text="Oops.")
    table.give("Enid", "other", text="My turn!")
    judge(table, "loses-turn", "Enid")
    assert [(e.text, e.overtaken) for e in table.told(events.Spoke)] == [("Oops.", False), ("My turn!", True)]
    assert table.fight.round == 2


@any_game
def test_routing_the_last_foes_wins_the_fight(game):
    table = party(game, thug="grudge")
    pull(table, "routed", "Thug,Bull")
    assert table.one(events.Ended).players_won
    assert marks(table) == {"Thug": ["routed"], "Bull": ["routed"]}


@any_game
def test_effects_end_with_a_fall_and_with_the_fight(game):
    table = party(game)
    pull(table, "hindered", "Thug,Bull")
    assert marks(table) == {"Thug": ["hindered"], "Bull": ["hindered"]}
    table.set("Thug", down=True)
    table.set("Thug", down=False)
    assert marks(table) == {"Bull": ["hindered"]}
    table.end()
    assert marks(table) == {}


@pytest.mark.parametrize(
    ("game", "dice", "worked"),
    [("trinians", "5", True), ("trinians", "4", False), ("sskiller", "3 3 4", True), ("sskiller", "3 4 4", False)],
)
def test_with_a_roll_the_effect_follows_only_a_success(game, dice, worked):
    table = party(game)
    pull(table, "routed", judgement="roll", dice=dice)
    assert table.combatant("Thug").gone == worked


@any_game
def test_someone_who_is_out_by_that_turn_is_passed_over_openly(game):
    table = party(game, "Enid,Morag,Thug,Bull")
    table.give("Morag", "other", "Thug", text="Catch!")
    judge(table, "hurt")
    table.remove("Thug")
    table.hold("Enid")
    judged = table.one(events.StuntJudged)
    assert (judged.on, judged.missed) == ([], ["Thug"])


@any_game
def test_surprise_catches_those_who_are_named(game):
    table = party(game)
    pull(table, None, "Bull", judgement="surprise")
    assert table.one(events.Surprised).names == ["Bull"]


@any_game
def test_an_option_that_would_do_nothing_is_refused(game):
    table = party(game)
    table.give("Morag", "other", text="Catch!")
    assert "no target" in table.refused(judge, table, "hurt")
    assert "who is helped" in table.refused(judge, table, "helped")
    assert "fails" in table.refused(judge, table, "hurt", "Thug", "fails")
    assert "need an effect" in table.refused(judge, table, None, "Thug")
    assert "surprise the friend" in table.refused(judge, table, "helped", "Enid", "surprise")
    table.set("Bull", down=True)
    assert "Already out of the fight: Bull" in table.refused(judge, table, "hurt", "Bull")
    judge(table, "hindered")
    table.hold("Enid")
    assert marks(table)["Thug"] == ["hindered"]


def test_a_game_that_knows_nothing_of_effects_has_two_and_refuses_the_rest():
    class Older(type(GAMES["trinians"])):
        stunt_effects, halt = RuleSet.stunt_effects, RuleSet.halt

    table = party("trinians", thug="grudge")
    table.game = table.scene.game = Older()
    assert "loses-turn or routed" in table.refused(pull, table, "hindered")
    judge(table, "loses-turn")
    assert table.one(events.TurnLost).who == "Thug"


@pytest.mark.parametrize(
    ("effect", "ruled", "difficulty", "dice"),
    [("hindered", 5, 6, 3), ("helped", 5, 4, 3), ("hindered", 6, 6, 2), ("helped", 2, 2, 4)],
)
def test_trinians_a_stunt_moves_the_difficulty_of_one_roll(effect, ruled, difficulty, dice):
    table = party("trinians", team_sports=2)
    pull(table, effect, "Morag")
    table.rule("Morag", difficulty=ruled)
    assert odds(table, "Morag", "Thug").notes[0].startswith(f"Morag is {effect}")
    for expected in ((difficulty, dice), (ruled, 3)):
        table.attack("Morag", "Thug")
        table.hold("Enid", dice=f"{'1 ' * expected[1]}| 1")
        assert table.one(Attacked).attack.difficulty == expected[0]


def test_trinians_a_defence_uses_it_up_only_against_an_attack_that_could_hit():
    table = party("trinians")
    pull(table, "hindered")
    assert odds(table, "Morag", "Thug").charts[0].rows["0"]["Miss"] == 1 - Fraction(1, 3) * Fraction(5, 6)
    table.attack("Morag", "Thug")
    table.attack("Enid", "Thug", dice="1 | 1 | 5 | 5 | 1")
    assert [(e.defence.effects, e.hit) for e in table.told(Attacked)] == [([], False), (["hindered"], True)]
    assert marks(table) == {}


def test_trinians_a_lost_turn_stops_a_runner():
    table = party("trinians", "Enid,Morag,Thug,Bull")
    table.give("Enid", "flee")
    table.give("Morag", "other", "Enid", text="Trips her.")
    judge(table, "loses-turn")
    assert not table.combatant("Enid").gone


def test_trinians_hurt_is_a_plain_damage_roll_for_each():
    table = party("trinians")
    pull(table, "hurt", "Thug,Bull", dice="6 | 3")
    assert (table["Thug"].down, table["Bull"].slaps) == (True, 1)


@pytest.mark.parametrize(("effect", "needed"), [("hindered", 5), ("helped", 20)])
def test_sskiller_a_stunt_multiplies_one_check(effect, needed):
    table = party("sskiller")
    pull(table, effect, "Morag")
    assert f"against {needed} " in odds(table, "Morag", "Thug").charts[1].heading
    for expected in (needed, 10):
        table.attack("Morag", "Thug", dice="6 6 5")
        assert table.one(Struck).check.needed == expected
        table.hold("Enid")


def test_sskiller_the_odds_allow_for_it_on_the_first_of_two_blows_as_for_a_ruling():
    stunted, ruled = party("sskiller"), party("sskiller")
    pull(stunted, "hindered", "Morag")
    ruled.rule("Morag", multiplier="half", once=True)
    for table in (stunted, ruled):
        table["Morag"].hero_skills["Sword Skill"] = 12
    one, other = (odds(table, "Morag", "Thug") for table in (stunted, ruled))
    assert "second attack" in " ".join(one.notes)
    assert column(one.charts[0], "0") == column(other.charts[0], "0")


def test_sskiller_hurt_is_rolled_on_row_six():
    table = party("sskiller")
    pull(table, "hurt", dice="5 5 4")
    assert (table.one(Imperilled).injury.weapon_row, table["Thug"].down) == (6, True)


def test_sskiller_a_lost_turn_ends_a_wait_and_comes_before_a_stun():
    table = party("sskiller", "Enid,Morag,Thug,Bull")
    table.give("Enid", "wait-for", options={"trigger": "attacks"})
    table.set("Thug", stunned=True)
    table.give("Morag", "other", text="Oops.")
    judge(table, "loses-turn", "Enid,Thug")
    assert table.combatant("Enid").waiting is None and not table.told(Reeled)
    table.hold("Morag")
    assert table.one(Reeled).who == "Thug"
