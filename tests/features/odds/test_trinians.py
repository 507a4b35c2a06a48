"""St. Trinians odds against icepool. The model is written from docs/games/trinians.md, not from the code."""

import math
from itertools import product

import icepool
import pytest
from icepool import d6

from tests.support.odds import odds, possible, shares
from tests.support.rules_table import Table

WEAPONS = {"unarmed": -1, "improvised": 0, "large": 1, "firearm": 2}
STATES = [("none", 0), ("none", 1), ("none", 2), ("battered", 0), ("battered", 2)]


def size(skill, wound="none", slaps=0, extra=0, willpower=0):
    dice = skill + 1 + extra
    return max(1, (math.ceil(dice / 2) if wound == "battered" else dice) - slaps) + willpower


def successes(dice, difficulty=5):
    return dice @ (d6 >= difficulty)


def blow(attack, defence, weapon, wound="none", slaps=0, willpower=10, *, stacks=False, twice="trashed"):
    """A die of (what it makes of her, whether she is down). A surprised defence is -1."""

    def settle(scored, stopped, face):
        if scored <= max(stopped, 0):
            return "Miss", False
        doubled = scored >= 2 * stopped and (stopped > 0 or stacks)
        total = face + WEAPONS[weapon] + doubled + (stopped <= 0)
        lost = 0 if total <= 3 else 1 if total <= 5 else 2
        worse = "Trash" if wound == "battered" else "Batt."
        if total >= 6:
            left = "Trash"
        elif total >= 4 and (wound == "none" or twice == "trashed"):
            left = worse
        else:
            left = worse if slaps == 2 else "Slap"
        return left, left == "Trash" or willpower <= lost

    return icepool.map(settle, attack, defence, d6)


def agrees(row, model):
    assert possible(row, but=["Down"]) == shares(model.marginals[0])
    assert row.get("Down", row["Trash"]) == model.marginals[1].probability(True)


def duel(morag=None, thug=None, **table_options):
    table = Table(**table_options)
    table.girl("Morag", **(morag or {}))
    table.npc("Thug", **{"tactic": "passive", **(thug or {})})
    table.begin("Morag,Thug")
    return table


@pytest.mark.parametrize(("weapon", "state"), list(product(WEAPONS, STATES)))
def test_an_attack_matches_icepool_for_each_pool_weapon_wound_and_amount_of_willpower(weapon, state):
    for skill, dodge, willpower in product((0, 2, 5), (0, 3), (1, 2, 3)):
        mine = {"team_sports": skill, "marksman": skill, "weapon": weapon}
        table = duel(mine, {"track_and_field": dodge, "willpower": willpower})
        table.set("Thug", wound=state[0], slaps=state[1])
        (chart,) = odds(table, "Morag", "Thug").charts
        assert list(chart.rows) == ["0", "1", "2", "3"]
        for spent, row in chart.rows.items():
            attack = successes(size(skill, willpower=int(spent)))
            agrees(row, blow(attack, successes(size(dodge, *state)), weapon, *state, willpower))


@pytest.mark.parametrize(("stacks", "twice", "state"), list(product((False, True), ("trashed", "slap"), STATES)))
def test_house_rules_rulings_and_the_attackers_own_wounds_count(stacks, twice, state):
    house = {"shutout-stacks": stacks, "battered-twice": twice}
    table = duel({"team_sports": 4, "weapon": "large"}, {"team_sports": 3, "weapon": "bottle"}, house=house)
    for name in ("Morag", "Thug"):
        table.set(name, wound=state[0], slaps=state[1])
    table.rule("Morag", dice=2, difficulty=4)
    table.rule(difficulty=6, rolls="defence")
    attack, defence = successes(size(4, *state, extra=2, willpower=1), 4), successes(size(3, *state), 6)
    model = blow(attack, defence, "large", *state, 3, stacks=stacks, twice=twice)
    agrees(odds(table, "Morag", "Thug").charts[0].rows["1"], model)


def test_a_ruling_for_anyones_next_roll_is_used_up_by_the_attack():
    table = duel({"team_sports": 2})
    table.rule(dice=3, once=True)
    agrees(odds(table, "Morag").charts[0].rows["0"], blow(successes(6), successes(1), "unarmed", willpower=3))


@pytest.mark.parametrize("stacks", [False, True])
def test_a_surprised_target_has_no_defence_and_so_no_secret(stacks):
    table = duel({"team_sports": 2}, {"track_and_field": 5}, house={"shutout-stacks": stacks})
    table.set("Thug", surprised=True)
    agrees(odds(table, "Morag", gm=False).charts[0].rows["0"], blow(successes(3), -1, "unarmed", stacks=stacks))


def test_a_fleeing_girl_can_only_dodge():
    table = duel({"team_sports": 4, "track_and_field": 1, "weapon": "large"}, {"team_sports": 2})
    table.combatant("Morag").fleeing = True
    (dodge,) = odds(table, "Morag", "Thug", "defence").charts
    agrees(dodge.rows["0"], blow(successes(3), successes(2), "unarmed"))
    agrees(odds(table, "Thug", "Morag").charts[0].rows["0"], blow(successes(3), successes(2), "unarmed"))


def test_a_single_defence_stands_as_it_fell():
    table = duel({"team_sports": 2}, {"track_and_field": 2}, single_defence=True)
    table.attack("Morag", "Thug", dice="1 1 1 | 5 1 1")
    agrees(odds(table, "Morag", gm=False).charts[0].rows["2"], blow(successes(5), 1, "unarmed"))


def test_the_trashed_have_one_die_that_willpower_cannot_help_and_any_hit_fells_them():
    table = duel({"team_sports": 4}, {"team_sports": 2})
    table.set("Morag", wound="trashed", down=False)
    assert list(odds(table, "Morag").charts[0].rows) == ["0"]
    hit = (successes(3) > successes(1)).probability(True)
    assert possible(odds(table, "Morag", "Thug", "defence").charts[0].rows["0"]) == {"Miss": 1 - hit, "Trash": hit}


@pytest.mark.parametrize(("scored", "willpower"), list(product((1, 2, 4), (2, 4, 10))))
def test_each_defence_against_the_waiting_attack_matches_icepool(scored, willpower):
    mine = {"team_sports": 3, "track_and_field": 1, "weapon": "large"}
    table = duel(mine, {"team_sports": 3, "weapon": "bottle", "tactic": "grudge"}, pace="book")
    table.set("Morag", willpower=willpower)
    table.hold("Morag", dice=" ".join("5" * scored + "1" * (4 - scored)))
    dodge, parry = odds(table, "Morag", gm=False).charts
    for chart, skill in ((dodge, 1), (parry, 3)):
        assert list(chart.rows) == [str(n) for n in range(min(4, willpower))]
        for n, row in enumerate(chart.rows.values()):
            agrees(row, blow(scored, successes(size(skill, willpower=n)), "improvised", willpower=willpower - n))


def test_the_gm_allows_for_a_girls_standing_willpower_and_another_player_does_not():
    table = duel({"team_sports": 2})
    table.girl("Enid", track_and_field=1)
    table.stand("Enid", guard_willpower=2)
    for gm, dice in ((True, 4), (False, 2)):
        agrees(odds(table, "Morag", "Enid", gm=gm).charts[0].rows["0"], blow(successes(3), successes(dice), "unarmed"))


def test_a_stranger_gets_a_row_for_each_supposed_pool():
    table = duel({"team_sports": 3, "track_and_field": 2}, {"track_and_field": 9})
    wounds, hits = odds(table, "Morag", gm=False).charts
    threats, misses = odds(table, "Morag", matter="defence", gm=False).charts
    for dice in range(1, 6):
        agrees(wounds.rows[str(dice)], blow(successes(4), successes(dice), "unarmed"))
        agrees(threats.rows[str(dice)], blow(successes(dice), successes(3), "improvised"))
        assert hits.rows[str(dice)]["+2WP"] == (successes(6) > successes(dice)).probability(True)
        assert misses.rows[str(dice)]["+2WP"] == (successes(dice) <= successes(5)).probability(True)
    agrees(
        odds(table, "Morag", gm=False, their_dice=7).charts[0].rows["1"], blow(successes(5), successes(7), "unarmed")
    )


@pytest.mark.parametrize(("damage", "state"), [(2, ("none", 1)), (5, ("battered", 0))])
def test_a_pool_once_seen_is_followed_through_later_wounds(damage, state):
    table = duel({"team_sports": 1}, {"track_and_field": 4})
    table.attack("Morag", "Thug", dice=f"5 1 | 1 1 1 1 1 | {damage}")
    model = blow(successes(2), successes(size(4, *state)), "unarmed", *state)
    agrees(odds(table, "Morag", gm=False).charts[0].rows["0"], model)


def test_an_attacker_once_seen_is_known_by_pool_and_weapon():
    table = duel({"track_and_field": 1}, {"marksman": 2, "weapon": "pistol", "tactic": "grudge"})
    table.hold("Morag", dice="1 1 1 | 1 1")
    (dodge,) = odds(table, "Morag", matter="defence", gm=False).charts
    agrees(dodge.rows["1"], blow(successes(3), successes(3), "firearm", willpower=9))


def test_an_npcs_willpower_looks_just_like_skill():
    seen = []
    for skill, willpower in ((3, None), (1, 2)):
        table = duel(thug={"team_sports": skill, "tactic": "manual"})
        table.attack("Thug", "Morag", willpower=willpower)
        table.hold("Morag", dice="1 1 1 1 | 1")
        seen.append(odds(table, "Morag", matter="defence", gm=False))
    assert seen[0] == seen[1]
    assert "4 dice" in seen[0].title


@pytest.mark.parametrize(("skill", "state"), list(product((1, 3, 5), STATES)))
def test_heals_and_plain_rolls_match_icepool(skill, state):
    table = Table(fight=False)
    table.girl("Morag", biology=skill, religious_studies=max(2, skill))
    table.girl("Enid")
    table.set("Morag", wound=state[0], slaps=state[1], energy=3)
    table.set("Enid", wound="battered")
    for n in range(4):
        for method, level in (("first-aid", skill), ("magic", max(2, skill))):
            works = successes(size(level, *state, willpower=n)).probability(">=", 1)
            assert odds(table, "Morag", "Enid", method=method).charts[0].rows[str(n)]["Works"] == works
        for difficulty in (2, 5, 6):
            rolled = successes(size(skill, *state, willpower=n), difficulty)
            row = odds(table, "Morag", skill="biology", difficulty=difficulty).charts[0].rows[str(n)]
            assert row == {f"{k}+": rolled.probability(">=", k) for k in (1, 2, 3, 4)}
