"""SSKiller odds against icepool. The model is written from docs/games/sskiller.md, not from the code."""

import math
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import icepool
import pytest
from icepool import d6

from rules.options import given
from rules.sskiller import powers
from tests.support.odds import column, odds, shares
from tests.support.rules_table import Table

ROLL = 3 @ d6
MANUAL = (Path(__file__).parents[3] / "docs" / "games" / "sskiller.md").read_text(encoding="utf-8")
# The manual's table gives the least roll for each result.
LEAST = {
    int(row): {int(least): result for result, least in zip("NSWIKD", cells, strict=True) if least.isdigit()}
    for row, *cells in re.findall(r"^\| (\d+) \|" + r" (\d+|–) \|" * 6 + "$", MANUAL, re.MULTILINE)
}
ROWS = {row: [least[max(n for n in least if n <= roll)] for roll in range(3, 19)] for row, least in LEAST.items()}
POINTS = {"W": 1, "I": 2, "K": 4, "D": 4}
WORST = ["Too far", "Miss", "No harm", "Stunned", "Wounded", "Limb out", "Limb off", "Down", "Ring saves", "Dead"]
PLACE = ROLL.map(lambda n: "head" if n in (3, 4, 17, 18) else "torso" if 9 <= n <= 12 else "limb")


def check(skill, exceptional=4):
    def read(roll):
        if roll == 18:
            return "Mishap"
        if roll == 17 or (roll > math.ceil(skill) and roll != 3):
            return "Failure"
        return "Exceptional" if roll <= exceptional else "Success"

    return ROLL.map(read)


def passes(skill):
    return check(skill).map(lambda made: made in ("Exceptional", "Success"))


def letter(skill, row, armour, exceptional=4, bonus=0):
    def read(made, roll):
        if made in ("Failure", "Mishap"):
            return made
        return ROWS[row if made == "Exceptional" else max(0, min(20, row + bonus - armour))][roll - 3]

    return icepool.map(read, check(skill, exceptional), ROLL)


def on_a_monster(result, had=0, subdue=False):
    if result not in POINTS:
        return {"N": "No harm", "S": "Stunned"}.get(result, "Miss")
    points = had + POINTS[result]
    return "Dead" if points >= 4 and not subdue else "Down" if points >= 2 else "Wounded"


def on_a_hero(result, place, ring):
    if result not in POINTS or result == "W":
        return on_a_monster(result)
    if place == "limb":
        return "Limb off" if result == "D" else "Limb out"
    dies = result == "D" or (result == "K" and place == "head")
    return ("Ring saves" if ring else "Dead") if dies else "Down"


def duel(hero=None, monster=None, **table_options):
    table = Table("sskiller", **table_options)
    table.hero("Hilda", **{"skill": 11, "row": 9, "weapon": "sword", **(hero or {})})
    table.npc("Troll", **{"skill": 10, "row": 6, "tactic": "passive", **(monster or {})})
    table.begin("Hilda,Troll")
    return table


def teach(table, **options):
    table.step(lambda scene: table.game.edit(scene.find("Hilda"), given(**options)))


@pytest.mark.parametrize(("skill", "row"), list(product((1, 4, 11, 20), (0, 6, 12, 20))))
def test_a_blow_at_a_monster_matches_icepool(skill, row):
    for armour, had, subdue, top in product((0, 3), (0, 1), (False, True), (4, 7)):
        table = duel({"skill": skill, "row": row}, {"hide": armour}, house={"exceptional-up-to": top})
        table.set("Troll", damage="W" if had else "none")
        outcome, rolled = odds(table, "Hilda", subdue=subdue).charts
        model = icepool.map(on_a_monster, letter(skill, row, armour, top), had, subdue)
        assert column(outcome, str(armour)) == shares(model)
        assert column(rolled, "%") == shares(check(skill, top))


@pytest.mark.parametrize(("row", "armour", "lives"), list(product((4, 12, 19), (0, 2), (0, 6))))
def test_a_blow_at_a_hero_matches_icepool(row, armour, lives):
    table = duel({"armour": armour}, {"row": row})
    table.set("Hilda", lives=lives)
    model = shares(icepool.map(on_a_hero, letter(10, row, armour), PLACE, bool(lives)))
    assert column(odds(table, "Troll", "Hilda").charts[0], str(armour)) == model
    assert column(odds(table, "Hilda", gm=False, their_skill=10, their_row=row).charts[0], "10") == model


@pytest.mark.parametrize(("stacks", "armour"), [(False, 3), (True, 5)])
def test_wounds_stuns_rulings_and_hides_count(stacks, armour):
    table = duel({"skill": 13}, {"hide": 3, "armour": 2}, house={"hide-stacks": stacks})
    table.set("Hilda", damage="W", location="right arm")
    table.set("Hilda", damage="W", location="torso")
    table.set("Troll", stunned=True)
    table.rule(circumstance="darkness", modifier=4)
    model = letter(Fraction(13 - 2 + 4, 2), 9, armour).map(on_a_monster)
    assert column(odds(table, "Hilda").charts[0], str(armour)) == shares(model)


def test_a_second_attack_follows_from_what_the_first_did():
    table = duel(monster={"hide": 1})
    teach(table, hero_skill="Sword Skill", level=12)
    table.rule("Hilda", modifier=-4, once=True)

    def follow(first, again):
        left = on_a_monster(first)
        if not again or first == "Mishap" or left in ("Down", "Dead"):
            return left
        second = letter(22 if first == "S" else 11, 9, 1)
        return second.map(lambda result: max(left, on_a_monster(result, int(first == "W")), key=WORST.index))

    assert column(odds(table, "Hilda").charts[0], "1") == shares(icepool.map(follow, letter(7, 9, 1), passes(12)))


def test_an_axeman_is_one_row_better_against_wood_when_her_check_succeeds():
    table = duel({"weapon": "axe"}, {"made_of": "wood", "hide": 2})
    teach(table, hero_skill="Axeman", level=9)
    model = passes(9).map(lambda keen: letter(11, 9, 2, bonus=int(keen))).map(on_a_monster)
    assert column(odds(table, "Hilda").charts[0], "2") == shares(model)


@pytest.mark.parametrize(
    ("feet", "move", "running", "walking_skill", "running_skill"),
    [(20, None, 0, 11, 0), (25, None, 0, 0, 0), (35, 30, 0, 6, 0), (30, None, 10, 0, 11), (35, 30, 10, 6, 11)],
)
def test_distance_a_full_run_and_running_count(feet, move, running, walking_skill, running_skill):
    table = duel()
    table.set("Troll", position=feet)
    if running:
        teach(table, hero_skill="Running", level=running)

    def arrive(ran):
        skill = running_skill if ran else walking_skill
        return letter(skill, 9, 0).map(on_a_monster) if skill else "Too far"

    model = (passes(running) if running else icepool.Die([False])).map(arrive)
    assert column(odds(table, "Hilda", move=move).charts[0], "0") == shares(model)


@pytest.mark.parametrize("magic", [3, 7, 11, 18])
def test_spells_and_plain_checks_match_icepool(magic):
    table = duel({"magic": magic}, {"hide": 2})
    table.step(lambda scene: powers.define(scene, "spells", "Wasps", {"difficulty": "hard", "row": 14}))
    table.set("Troll", damage="W")
    stun = passes(magic * 2).map({True: "Stunned", False: "Miss"})
    assert column(odds(table, "Hilda", spell="Stun Bolt").charts[0], "%") == shares(stun)
    wasps = letter(Fraction(magic, 2), 14, 2).map(lambda result: on_a_monster(result, 1))
    assert column(odds(table, "Hilda", spell="Wasps").charts[0], "2") == shares(wasps)
    assert column(odds(table, "Hilda", "Troll", method="magic").charts[0], "%") == shares(check(magic))
    assert column(odds(table, "Hilda", spell="Protection").charts[0], "%") == shares(check(magic))
    plain, new = odds(table, "Hilda", skill="Magic", modifier=1), odds(table, "Hilda", spell="Unheard Of")
    for name, factor in {"easy": 2, "norm.": 1, "hard": Fraction(1, 2), "v.h.": Fraction(1, 4)}.items():
        assert column(plain.charts[0], name) == shares(check((magic + 1) * factor))
        assert column(new.charts[0], name) == shares(check(magic * factor))


def test_a_player_supposes_only_the_armours_that_fit_the_blows_so_far():
    table = duel({"row": 12}, {"hide": 3})
    assert list(odds(table, "Hilda", gm=False).charts[0].rows["Miss"]) == ["0", "1", "2", "3"]
    # On a 3, only rows 11 and under give nothing.
    table.attack("Hilda", "Troll", dice="3 3 3 | 1 1 1")
    chart = odds(table, "Hilda", gm=False).charts[0]
    assert list(chart.rows["Miss"]) == ["1", "2", "3", "4"]
    assert column(chart, "4") == shares(letter(11, 12, 4).map(on_a_monster))


def test_a_hero_is_taken_for_a_monster_until_it_is_unmasked():
    table = duel(monster={"hero": True, "lives": 3})
    assert column(odds(table, "Hilda", gm=False).charts[0], "0") == shares(letter(11, 9, 0).map(on_a_monster))
    table["Troll"].unmasked = True
    for gm in (False, True):
        model = icepool.map(on_a_hero, letter(11, 9, 0), PLACE, gm)
        assert column(odds(table, "Hilda", gm=gm).charts[0], "0") == shares(model)
