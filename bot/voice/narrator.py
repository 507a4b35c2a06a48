"""Turning an event into a passage, with lines chosen from the game's decks."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import gcd
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from bot.voice.markup import plain
from bot.voice.passage import Passage
from rules.dice import Roll
from rules.events import Event

E = TypeVar("E", bound=Event)
Narration = Callable[[E, "Narrator"], str | Passage]


class Narrations(dict[type[Event], Narration[Any]]):
    """The function that tells each kind of event."""

    def of(self, kind: type[E]) -> Callable[[Narration[E]], Narration[E]]:
        def add(narration: Narration[E]) -> Narration[E]:
            if kind in self:
                raise ValueError(f"{kind.__name__} is narrated twice.")
            self[kind] = narration
            return narration

        return add


@dataclass
class Voice:
    """All that the Headmistress can say in one game."""

    narrations: Mapping[type[Event], Narration[Any]]
    # The game's own file of lines.
    lines: Path

    @cached_property
    def decks(self) -> dict[str, list[str]]:
        """A game's own deck replaces a shared one of the same name."""
        found: dict[str, list[str]] = {}
        for file in (Path(__file__).with_name("lines.toml"), self.lines):
            found |= tomllib.loads(file.read_text(encoding="utf-8"))
        return found


class Narrator:
    """Deals each deck right through before any line comes again. `dealt` counts the lines used, and is stored."""

    def __init__(self, voice: Voice, salt: str, dealt: dict[str, int], *, jokes: bool = True) -> None:
        self._jokes, self._remarked = jokes, False
        self._narrations, self._decks = voice.narrations, voice.decks
        self._salt, self._dealt = salt, dealt

    def line(self, deck: str, flavour: str = "", **names: str) -> str:
        """Every other line comes from the deck's flavour, such as a weapon, for as long as that has fresh ones."""
        if not self._jokes:
            return ""
        special, dealt = f"{deck}.{flavour}", self._dealt
        if dealt.get(special, 0) < min(len(self._decks.get(special, ())), dealt.get(deck, 0) + 1):
            deck = special
        lines, count = self._decks[deck], dealt.get(deck, 0)
        dealt[deck] = count + 1
        shuffle = crc32(f"{self._salt} {deck}".encode())
        stride = next(step for step in range(shuffle % 97 + 1, 999) if gcd(step, len(lines)) == 1)
        return lines[(shuffle + count * stride) % len(lines)].format(**{k: plain(v) for k, v in names.items()})

    def tell(self, event: Event) -> Passage:
        told = self._narrations[type(event)](event, self)
        passage = Passage(told) if isinstance(told, str) else told
        # Where she has no line, the space or line break after it is left over.
        passage.text = "\n".join(filter(None, map(str.strip, passage.text.split("\n"))))
        return passage

    def remark(self, deck: str, flavour: str = "", **names: str) -> str:
        """A line for the first turn that came to nothing."""
        remarked, self._remarked = self._remarked, True
        return "" if remarked else self.line(deck, flavour, **names)


def scripted(*rolls: Roll | None) -> str:
    """A note for the end of a sum."""
    return " · scripted dice" if any(roll and roll.scripted for roll in rolls) else ""
