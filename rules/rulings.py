"""How the GM's rulings on rolls add up, in any game."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from rules.options import Options
from rules.refusal import Refused
from rules.scene import Scene
from rules.state import Combatant


class Ruling(Protocol):
    # None is everyone.
    who: str | None
    once: bool

    @property
    def purpose(self) -> str:
        """The kind of roll that it is for, or "any"."""


R = TypeVar("R", bound=Ruling)


def _covers(ruling: Ruling, who: str | None, purpose: str) -> bool:
    return ruling.who in (None, who) and ruling.purpose in ("any", purpose)


def totals(scene: Scene, earlier: Sequence[R], new: R, in_words: Callable[[list[R]], str]) -> list[str]:
    """A phrase for the new ruling's total with the earlier ones, for each kind of roll on which they overlap."""
    cases = [(new.who or r.who, r.purpose if new.purpose == "any" else new.purpose) for r in earlier]
    found = []
    for who, purpose in dict.fromkeys(cases):
        if together := [r for r in earlier if _covers(r, who, purpose)]:
            whose = f" for {scene.live[who].name}" if who != new.who else ""
            which = f" on {purpose} rolls" if purpose != new.purpose else ""
            until = " next time" if not new.once and any(r.once for r in together) else ""
            found.append(f"making {in_words([*together, new])} in all{whose}{which}{until}")
    return found


def alike(earlier: Sequence[R], new: R) -> list[R]:
    """The earlier rulings that are for the same people and the same rolls."""
    return [r for r in earlier if (r.who, r.purpose) == (new.who, new.purpose)]


def lifted(rulings: list[R], combatant: Combatant | None, options: Options, *, adds: bool) -> list[R]:
    """The rulings left after clearing the combatant's, or all. `adds` is whether the command also gives a new one."""
    left = [ruling for ruling in rulings if combatant and ruling.who != combatant.id]
    if not adds and (unused := [name for name in ("rolls", "once") if name in options]):
        raise Refused(f"clear lifts rulings on every kind of roll, and has no use for {unused[0]}. Leave that out.")
    if not adds and left == rulings:
        if combatant is None:
            raise Refused("There are no rulings to lift.")
        raise Refused(f"No ruling is for {combatant.name} alone. Leave character out to lift every ruling.")
    return left
