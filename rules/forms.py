"""The forms on which a character or an NPC is made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.options import Options
from rules.refusal import Refused


@dataclass(frozen=True)
class Box:
    label: str
    about: str
    # What the box holds when the form opens.
    value: str = ""
    required: bool = False
    yes_or_no: bool = False
    # Turns what was typed into options, where that is more than one word or number.
    read: Callable[[str], Options] | None = None


@dataclass(frozen=True)
class SheetForm:
    """The boxes of the form that makes a sheet. A page holds a name and four boxes, so the rest are on a second."""

    # By the option of `make` that each gives.
    first: Mapping[str, Box]
    # By the option of `edit` that each gives, and the label of the button that opens them.
    more: Mapping[str, Box] = field(default_factory=dict)
    more_label: str = "More"
    # What a sheet can do besides fight, in short phrases.
    talents: Callable[[Any], list[str]] = lambda sheet: []


class UnknownWeapon(Refused):
    """A weapon that would be accepted with its kind in brackets."""

    def __init__(self, message: str, typed: str, kinds: Mapping[str, str]) -> None:
        super().__init__(message)
        self.typed = typed
        # What each kind means.
        self.kinds = kinds
