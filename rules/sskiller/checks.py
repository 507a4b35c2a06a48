"""The arithmetic of a check (K1, K2)."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, prod
from typing import Literal

Outcome = Literal["exceptional", "success", "failure", "mishap"]

HALF, QUARTER, DOUBLE, FOURFOLD = Fraction(1, 2), Fraction(1, 4), Fraction(2), Fraction(4)
MULTIPLIERS = {"quarter": QUARTER, "half": HALF, "double": DOUBLE, "four times": FOURFOLD}
DIFFICULTIES = {"easy": DOUBLE, "normal": Fraction(1), "hard": HALF, "very hard": QUARTER}
CIRCUMSTANCES = ("darkness", "underwater", "no gravity", "one-handed")


@dataclass
class Modifiers:
    """Additions to a skill and multipliers of it, keyed by cause so that no circumstance counts twice."""

    flat: dict[str, int] = field(default_factory=dict)
    factors: dict[str, Fraction] = field(default_factory=dict)


def modified(skill: int, modifiers: Modifiers) -> int:
    return max(0, ceil((skill + sum(modifiers.flat.values())) * prod(modifiers.factors.values())))


def outcome(total: int, needed: int, exceptional_up_to: int = 4) -> Outcome:
    if total == 18:
        return "mishap"
    if total == 17 or total > max(needed, 3):
        return "failure"
    return "exceptional" if total <= exceptional_up_to else "success"


def succeeds(result: Outcome) -> bool:
    return result in ("exceptional", "success")
