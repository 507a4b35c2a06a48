"""What `/odds` asks a game, and what the game answers."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from rules.options import Value

Matter = Literal["attack", "defence", "heal", "roll"]
Spread = dict[str, Fraction]


@dataclass
class Question:
    """A request for odds. `who` and `other` are ids; `other` is the target, the attacker or the patient."""

    who: str
    other: str | None = None
    matter: Matter | None = None
    options: dict[str, Value] = field(default_factory=dict)
    # Use what players may not know, for the GM.
    secrets: bool = False


@dataclass
class Chart:
    """A table of chances. Only the heading may hold what a user typed."""

    heading: str
    corner: str
    # Chances by the row's label, then the column's.
    rows: dict[str, Spread]


@dataclass
class Odds:
    title: str
    charts: list[Chart]
    notes: list[str] = field(default_factory=list)
