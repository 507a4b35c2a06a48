"""The exact chance of each outcome of one attack."""

from collections import Counter
from fractions import Fraction
from math import comb

from msgspec.structs import replace

from rules.odds_types import Spread
from rules.scene import Scene
from rules.trinians import combat, wounds
from rules.trinians.events import Result
from rules.trinians.state import Girl

# The chance of each number of successes. A surprised target has None.
Scores = dict[int | None, Fraction]
UPSHOTS = ("Miss", "Slap", "Batt.", "Trash", "Down")
_FACES = range(1, 7)
_WOUNDS = {"battered": "Batt.", "trashed": "Trash"}


def scores(dice: int, difficulty: int) -> Scores:
    good = sum(face >= difficulty for face in _FACES)
    return {n: Fraction(comb(dice, n) * good**n * (6 - good) ** (dice - n), 6**dice) for n in range(dice + 1)}


def at_least(wanted: int, rolled: Scores) -> Fraction:
    return sum((chance for n, chance in rolled.items() if (n or 0) >= wanted), Fraction())


def _modifiers(scene: Scene, kind: str, attack: Scores, defence: Scores) -> dict[int, Fraction]:
    """The chance of a hit with each total modifier to its damage."""
    hits: dict[int, Fraction] = {}
    for scored, chance in attack.items():
        against: dict[int, Fraction] = {}
        for stopped, luck in defence.items():
            if scored and combat.is_hit(scored, stopped):
                modifier = sum(combat.damage_modifiers(scene, kind, scored, stopped).values())
                against[modifier] = against.get(modifier, 0) + luck
        for modifier, luck in against.items():
            hits[modifier] = hits.get(modifier, 0) + chance * luck
    return hits


def _wound_after(scene: Scene, target: Girl, result: Result, spent: int) -> tuple[str, bool]:
    """The target's wound once this result is stacked on it, and whether the target is then down."""
    if target.wound == "trashed":
        return "Trash", True
    after = replace(target, willpower=target.willpower - spent)
    wounds.apply_result(scene, after, result)
    return _WOUNDS[after.wound] if after.wound != target.wound else "Slap", after.down


def attack(scene: Scene, kind: str, rolled: Scores, defence: Scores, target: Girl, spent: int = 0) -> Spread:
    """The chance of each outcome. `spent` is the WP that the defence costs. All but "Down" add up to one."""
    spread, hits = dict.fromkeys(UPSHOTS, Fraction()), _modifiers(scene, kind, rolled, defence)
    for modifier, chance in hits.items():
        for result, faces in Counter(wounds.result_of(face + modifier) for face in _FACES).items():
            wound, down = _wound_after(scene, target, result, spent)
            spread[wound] += chance * faces / 6
            if down:
                spread["Down"] += chance * faces / 6
    spread["Miss"] = 1 - sum(hits.values(), Fraction())
    return spread
