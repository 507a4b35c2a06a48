"""T17 to T22."""

import pytest

from rules.trinians import events
from tests.rules.trinians.setups import duel, hurt, ones, school, under_fire

SLAPPED, BATTERED, TRASHED = ("none", 1, 3), ("battered", 0, 2), ("trashed", 0, 1)


@pytest.mark.parametrize(
    ("weapon", "by_face"),
    [
        ("unarmed", "SSSSBB"),
        ("bottle", "SSSBBT"),
        ("spanner", "SSSBBT"),
        ("blade", "SSBBTT"),
        ("hockey stick", "SSBBTT"),
        ("lacrosse stick", "SSBBTT"),
        ("firearm", "SBBTTT"),
        ("catapult", "SSSBBT"),
        ("magic", "SSSBBT"),
        ("vehicle", "SSBBTT"),
    ],
)
def test_t17_the_damage_die_and_the_weapon_give_the_wound_and_the_willpower_lost(weapon, by_face):
    skills = {"team_sports": 2, "marksman": 2, "religious_studies": 2, "cdt": 2}
    for face, result in enumerate(by_face, 1):
        table = duel({**skills, "weapon": weapon}, {"track_and_field": 1})
        table.npc("Spare", tactic="passive")
        table.set("Morag", energy=1)
        # Three successes against two earn no bonus.
        table.attack("Morag", "Thug", dice=f"5 5 5 | 5 5 | {face}")
        assert hurt(table["Thug"]) == {"S": SLAPPED, "B": BATTERED, "T": TRASHED}[result]


@pytest.mark.parametrize(
    ("attack", "defence", "stacks", "bonus"),
    [
        (2, 1, False, 1),
        (3, 1, False, 1),
        (3, 2, False, 0),
        (4, 2, False, 1),
        (1, 0, False, 1),
        (4, 0, False, 1),
        (2, 0, True, 2),
        (2, 1, True, 1),
    ],
)
def test_t18_doubling_or_a_blank_defence_adds_one_and_both_only_if_shutout_stacks(attack, defence, stacks, bonus):
    table = duel({"team_sports": 3, "weapon": "bottle"}, {"track_and_field": 1}, house={"shutout-stacks": stacks})
    table.attack("Morag", "Thug", dice=f"{'5 ' * attack}{ones(4 - attack)} | {'5 ' * defence}{ones(2 - defence)} | 3")
    harm = table.one(events.Attacked).harm
    assert (sum(harm.modifiers.values()), harm.result) == (bonus, "battered" if bonus else "slapped")


def test_t18_surprise_adds_one():
    table = duel({"team_sports": 1, "weapon": "bottle"}, surprised="Thug")
    table.attack("Morag", "Thug", dice="5 5 | 3")
    assert table.one(events.Attacked).harm.modifiers == {"surprise": 1}


@pytest.mark.parametrize(
    ("skill", "wound", "slaps", "dice"),
    [(4, "none", 1, 4), (4, "none", 2, 3), (4, "battered", 0, 3), (3, "battered", 0, 2)],
)
def test_t19_slaps_cost_a_die_each_and_battered_halves_attack_and_defence(skill, wound, slaps, dice):
    table = under_fire({"team_sports": skill, "track_and_field": skill})
    table.set("Morag", wound=wound, slaps=slaps)
    table.attack("Morag", "Thug", dice=f"{ones(dice)} | 1 | 1 | {ones(dice)}")
    assert len(table.told(events.Attacked)) == 2


def test_t19_trashed_is_down_until_the_scene_ends():
    table = under_fire()
    table.hold("Morag", dice="5 | 1 | 5")
    table.pass_time("minutes")
    assert table["Morag"].down
    table.pass_time("scene")
    assert (table["Morag"].wound, table["Morag"].down) == ("trashed", False)


@pytest.mark.parametrize(
    ("results", "after"),
    [
        ("SS", ("none", 2, 10)),
        ("SSS", ("battered", 0, 10)),
        ("SSSSS", ("battered", 2, 10)),
        ("SSSSSS", ("trashed", 0, 10)),
        ("SSB", ("battered", 0, 9)),
        ("SST", ("trashed", 0, 8)),
        ("BSB", ("trashed", 0, 8)),
        ("BT", ("trashed", 0, 7)),
        ("TSBT", ("trashed", 0, 8)),
    ],
)
def test_t20_wounds_stack_and_willpower_follows_the_damage_table(results, after):
    table = school(Morag={})
    for result in results:
        table.hazard("Morag", result={"S": "slapped", "B": "battered", "T": "trashed"}[result])
    assert hurt(table["Morag"]) == after


@pytest.mark.parametrize(("times", "after"), [(2, ("battered", 1, 8)), (3, ("battered", 2, 7)), (4, ("trashed", 0, 6))])
def test_t20_battered_twice_can_be_a_slap_instead(times, after):
    table = school({"battered-twice": "slap"}, Morag={})
    for _ in range(times):
        table.hazard("Morag", result="battered")
    assert hurt(table["Morag"]) == after


def test_t20_the_gm_setting_a_wound_clears_slaps_and_costs_nothing():
    table = school(Morag={})
    table.set("Morag", slaps=2)
    table.set("Morag", wound="battered")
    assert hurt(table["Morag"]) == ("battered", 0, 10)


@pytest.mark.parametrize(
    ("state", "before", "after"),
    [({}, 5, 6), ({}, 10, 10), ({"slaps": 2}, 5, 6), ({"wound": "battered"}, 5, 5), ({"wound": "trashed"}, 5, 5)],
)
def test_t21_a_winner_who_is_neither_battered_nor_trashed_regains_one_willpower(state, before, after):
    table = duel()
    table.girl("Enid")
    table.set("Enid", willpower=before, **state)
    table.attack("Morag", "Thug", dice="5 | 1 | 6")
    assert (table.fight.winner, table["Enid"].willpower) == ("Girls", after)


def test_t21_the_fight_ends_the_moment_that_one_side_is_left():
    table = duel()
    table.girl("Enid")
    table.hold("Morag")
    table.give("Enid", "surrender")
    table.attack("Morag", "Thug", dice="5 | 1 | 6")
    assert (table.fight.phase, table.fight.asks, table["Enid"].down) == ("over", [], False)


def test_t21_a_third_side_keeps_it_going():
    table = duel()
    table.npc("Bull", side="Livestock", tactic="passive")
    table.attack("Morag", "Thug", dice="5 | 1 | 6")
    assert table.fight.round == 2


@pytest.mark.parametrize(("winner", "after"), [("Girls", 6), ("Morag", 6), ("Thug", 5), (None, 5), ("nobody", 5)])
def test_t21_the_gm_may_end_it_and_name_a_winner_or_none(winner, after):
    table = duel()
    table.set("Morag", willpower=5)
    table.end(winner)
    assert table["Morag"].willpower == after


@pytest.mark.parametrize("same_round", [True, False])
def test_t21_someone_who_fled_wins_nothing(same_round):
    table = duel()
    table.girl("Enid")
    table.hold("Morag")
    table.set("Morag", willpower=5)
    table.give("Morag", "flee")
    if not same_round:
        table.hold("Enid")
    table.attack("Enid", "Thug", dice="5 | 1 | 6")
    assert (table.fight.winner, table["Morag"].willpower, table.combatant("Morag").gone) == ("Girls", 5, True)


@pytest.mark.parametrize("wound", ["none", "battered"])
@pytest.mark.parametrize(("slaps", "left"), [(1, 0), (2, 2)])
def test_t22_one_slap_wears_off_with_the_fight_and_two_take_an_hour(wound, slaps, left):
    table = duel()
    table.set("Morag", wound=wound, slaps=slaps)
    table.end()
    table.pass_time("scene")
    assert table["Morag"].slaps == left
    table.pass_time("hour")
    assert hurt(table["Morag"]) == (wound, 0, 10)


def test_t22_a_fight_that_never_began_heals_and_heartens_nobody():
    table = school(Morag={})
    table.set("Morag", slaps=1, willpower=5)
    table.open()
    table.join("Morag")
    table.end("Girls")
    assert hurt(table["Morag"]) == ("none", 1, 5)
