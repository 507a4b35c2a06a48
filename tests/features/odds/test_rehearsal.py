"""Playing a set-up many times, and what that says of the ready-made fights."""

from itertools import count
from statistics import fmean

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.features.odds.fairness_report import interval, report
from bot.features.odds.rehearser import PracticeDice
from rules import chances, roster
from rules.games import GAMES
from rules.rehearsal import MOST_ROUNDS, Start, Tally, rehearse
from tests.rules.test_properties import SEEDS, played
from tests.support.odds import odds
from tests.support.rules_table import Table

pytestmark = pytest.mark.slow


def rehearsed(table, times, start=None, **more):
    table.scene.dice = PracticeDice(1)
    return rehearse(table.scene, start or Start(), times, **more)


def pair(morag=None, thug=None):
    table = Table()
    table.girl("Morag", **(morag or {}))
    table.npc("Thug", **(thug or {}))
    return table


def test_fights_won_by_the_first_blow_are_as_common_as_the_exact_odds_say():
    table = pair({"team_sports": 3, "weapon": "large"}, {"track_and_field": 1, "tactic": "passive", "willpower": 9})
    exact = odds(table, "Morag").charts[0].rows["0"]["Trash"]
    table.scene.house_rules["morale"] = False
    first = rehearsed(table, 1000).lengths[1]
    low, high = interval(first, 1000)
    assert low < 100 * exact < high


def test_the_opening_counts():
    table = pair({"team_sports": 2, "weapon": "large"}, {"team_sports": 2, "weapon": "large"})
    ambush = Start(started_by=table["Morag"].id, surprised=[table["Thug"].id])
    wins = [rehearsed(table, 300, start).wins["Girls"] for start in (Start(jump=True), Start(), ambush)]
    assert wins[0] + 20 < wins[1] < wins[2] - 20


def test_standing_orders_and_a_manual_tactic_make_no_difference():
    plain, fussy = pair(), pair(thug={"tactic": "manual"})
    fussy.stand("Morag", guard_willpower=3, flee_when_hurt=True)
    fussy["Morag"].defence, fussy["Morag"].defence_willpower = "ask", 3
    fussy.change_fight(pace="book", hold_rounds=True)
    assert rehearsed(fussy, 50) == rehearsed(plain, 50)


def test_a_fight_that_cannot_end_is_stopped_and_reported():
    table = Table()
    table.npc("Nun", tactic="passive", side="Convent")
    table.npc("Monk", tactic="passive")
    tally = rehearsed(table, 3)
    assert (tally.played, tally.endless, tally.wins) == (3, 3, {})
    said = report(table.fight, Start(), tally, 3)
    assert f"Still going after {MOST_ROUNDS} rounds, and stopped: every time (43.9% or more)" in said


def test_when_time_runs_out_the_real_count_is_reported():
    table, ticks = pair(), count()
    tally = rehearsed(table, 1000, has_time=lambda: next(ticks) < 100)
    assert 1 < tally.played == sum(tally.wins.values()) == sum(tally.fates[table["Morag"].id].values()) < 100
    assert f"{tally.played} times, all that I had time for of 1,000" in report(table.fight, Start(), tally, 1000)


def test_a_hero_whom_the_ring_saved_is_not_counted_as_unhurt():
    table = Table("sskiller")
    table.hero("Hilda", skill=1, row=0)
    table.npc("Dragon", skill=20, row=20, hide=20)
    fates = rehearsed(table, 60).fates[table["Hilda"].id]
    assert fates["saved by the ring"] > 5 and not {"unhurt", "dead"} & set(fates)


def test_margins_are_wilsons():
    ends = [round(end, 2) for case in ((500, 1000), (0, 1000), (8, 10)) for end in interval(*case)]
    assert ends == [46.91, 53.09, 0, 0.38, 49.02, 94.33]
    table = pair()
    text = report(table.fight, Start(), Tally(1000, {"Girls": 1000}, {2: 500, 4: 500}), 1000)
    assert "3.0 ±0.1 on average; 2 to 4" in text
    text = report(table.fight, Start(), Tally(33, {"Girls": 33}, {2: 33}), 1000)
    assert "Girls: every time (89.6% or more)\nEnemies: never (10.4% or less)" in text
    assert "Girls: 80.0% (49.0 to 94.3)" in report(table.fight, Start(), Tally(10, {"Girls": 8}, {2: 10}), 10)


@pytest.mark.parametrize("key", GAMES)
@settings(max_examples=settings().max_examples // 2)
@given(seed=SEEDS, steps=st.lists(SEEDS, min_size=10, max_size=40, unique=True))
def test_any_set_up_can_be_rehearsed_and_is_left_as_it_was(key, seed, steps):
    for table in played(key, seed, steps):
        if table.fight.phase == "setup" and len(roster.sides_standing(table.scene)) > 1:
            scene = chances.trial(table.scene)
            scene.dice, before = PracticeDice(seed), msgspec.json.encode([scene.fight, scene.cast, scene.lore])
            assert rehearse(scene, Start(), 1).played == 1
            assert msgspec.json.encode([scene.fight, scene.cast, scene.lore]) == before
            assert not scene.events


def first_fight(key, characters, enemy, times):
    """The players' share of the wins, and the mean number of rounds."""
    game, table = GAMES[key], Table(key)
    for name in characters:
        table.character(name, **game.ready_characters[name])
    table.npc(enemy, count=len(characters), **game.ready_enemies[enemy])
    tally = rehearsed(table, times)
    return tally.wins[game.player_side] / times, fmean(list(tally.lengths), list(tally.lengths.values()))


@pytest.mark.parametrize(("key", "enemy"), [(key, name) for key in GAMES for name in GAMES[key].ready_enemies])
def test_one_ready_made_enemy_for_each_player_is_a_fair_first_fight(key, enemy):
    names = list(GAMES[key].ready_characters)
    parties = [(names * 2)[start : start + size] for size in (1, 2, 3) for start in range(len(names))]
    wins, rounds = zip(*(first_fight(key, party, enemy, 40) for party in parties), strict=True)
    assert 0.6 <= fmean(wins) <= 0.8
    assert 3 <= fmean(rounds) <= 6


@pytest.mark.parametrize(("key", "name"), [(key, name) for key in GAMES for name in GAMES[key].ready_characters])
def test_no_ready_made_character_is_hopeless_or_unbeatable_alone(key, name):
    assert 0.55 <= fmean(first_fight(key, [name], enemy, 100)[0] for enemy in GAMES[key].ready_enemies) <= 0.8
