"""Finding the rolls inside events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import Struct

from rules.dice import Roll
from rules.events import Event

# Fields whose names say nothing of what a roll was for.
_GENERIC_FIELDS = ("roll", "rolls", "test", "tests", "check")
_CLEARER = {"harm": "damage", "injury": "damage", "opposing": "the opposing roll"}


@dataclass(frozen=True)
class Showing:
    """One appearance of a roll in an event. The same roll may appear in a later event too."""

    roll: Roll
    event: Event
    # The event's own field that holds it.
    field: str
    about: str

    @property
    def is_checkable(self) -> bool:
        return self.roll.seed is not None or self.roll.counter is not None


def showings(event: Event) -> list[Showing]:
    """The event's rolls, in the order of its fields, which is the order in which they were rolled."""
    return [
        Showing(roll, event, path[0], _about(event, path, owner) + _size(roll))
        for roll, path, owner in _within(event, (), "")
    ]


def _size(roll: Roll) -> str:
    return "" if roll.sides == 6 else f", d{roll.sides}"


def _within(thing: object, path: tuple[str, ...], owner: str) -> Iterator[tuple[Roll, tuple[str, ...], str]]:
    if isinstance(thing, Roll):
        yield thing, path, owner
    elif isinstance(thing, Struct):
        for field in thing.__struct_fields__:
            yield from _within(getattr(thing, field), (*path, field), owner)
    elif isinstance(thing, list | tuple):
        named = thing[0] if isinstance(thing, tuple) and isinstance(thing[0], str) else owner
        for part in thing:
            yield from _within(part, path, named)


def _about(event: Event, path: Sequence[str], owner: str) -> str:
    names = [getattr(event, field, None) for field in ("attacker", "who", "medic", "target", "patient")]
    kind = re.sub(r"(?<=.)(?=[A-Z])", " ", type(event).__name__).lower().removesuffix(" rolled")
    specific = [field.removesuffix("_roll") for field in path if field not in _GENERIC_FIELDS]
    skill = "attack" if hasattr(event, "attacker") else getattr(getattr(event, path[0]), "skill", kind)
    purpose = _CLEARER.get(specific[-1], specific[-1]) if specific else skill
    return f"{owner or ' on '.join(filter(None, names))}: {purpose}"
