"""Distances on the line (K12)."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from rules.sskiller.state import FARTHEST, Brawler, Creature

REACH = 5
# How far beyond a foe a run past it ends.
CLEAR = 10
_RUN = 30


class Pace(NamedTuple):
    # How far a character can move and still act at full skill.
    step: int
    run: int


def pace(creature: Creature, *, stunned: bool = False, running: bool = False) -> Pace:
    feet = Fraction(_RUN * creature.legs, 2) * (2 if running else 1) / (2 if stunned else 1)
    return Pace(ceil(feet / 2), ceil(feet))


def gap(one: Brawler, other: Brawler) -> int:
    return abs(one.position - other.position)


def shortfall(one: Brawler, other: Brawler) -> int:
    return max(0, gap(one, other) - REACH)


def towards(start: int, goal: int, feet: int) -> int:
    return max(-FARTHEST, min(FARTHEST, start + max(-feet, min(feet, goal - start))))


def way_from(runner: Brawler, other: Brawler, foes: list[Brawler]) -> int:
    """The direction away from `other`, as 1 or -1. From the same spot, it is the way with fewer foes."""
    lead = runner.position - other.position
    lead = lead or sum((foe.position < runner.position) - (foe.position > runner.position) for foe in foes)
    return 1 if lead > 0 or (lead == 0 and runner.sheet.is_npc) else -1


def way_out(runner: Brawler, foes: list[Brawler]) -> int:
    return way_from(runner, min(foes, key=lambda foe: gap(runner, foe)), foes)


def has_escaped(runner: Brawler, foes: list[Brawler], escape_feet: int) -> bool:
    return all(gap(runner, foe) >= escape_feet for foe in foes)
