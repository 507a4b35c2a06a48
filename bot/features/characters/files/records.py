"""Turns the headings and values of a CSV row or JSON object into one character's fields."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from bot.features.characters.files import cells
from bot.voice.markup import quoted
from rules.columns import Column, Fields
from rules.games import GAMES
from rules.names import clean_name, fold, listed
from rules.refusal import Refused
from rules.ruleset import RuleSet

FORMAT = "headmistress-character"
VERSION = 1
# In the player's place, it marks an NPC.
NPC = "NPC"

NAME = Column("name", "Name", also=("Character", "Character name", "Names", "Full name", "Girl", "Pupil", "Hero name"))
PLAYER = Column("player", "Player", also=("Player name", "Player id", "Played by", "Owner", "Discord", "Discord name"))
METADATA = (
    Column("format", "Format"),
    Column("game", "Game"),
    Column("version", "Version", "number", low=1, high=9999),
)
_NUMBERED = re.compile(r"(\D+)(\d{1,2})(\D*)")


@dataclass
class Entry:
    """One character in a file."""

    # Where she is in it, such as "Row 4".
    place: str
    name: str
    player: str | None
    fields: Fields


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    # Plain sentences on whatever was left out or guessed.
    notes: list[str] = field(default_factory=list)


class Faults:
    """Gathers what is wrong with a file, so that one refusal can report it all."""

    MOST = 5

    def __init__(self) -> None:
        self._found: list[str] = []

    @contextmanager
    def at(self, place: str, name: str = "") -> Iterator[None]:
        try:
            yield
        except Refused as refused:
            self._found.append(f"{place}{f' ({name})' if name else ''}: {refused.message}")

    def check(self) -> None:
        if self._found:
            more = len(self._found) - self.MOST
            lines = ["Nothing was imported.", *self._found[: self.MOST]]
            if more > 0:
                lines.append(f"And {more} more.")
            raise Refused("\n".join(lines))


@dataclass(frozen=True)
class Slot:
    """Where the value under one heading goes."""

    column: Column
    # In a group: which part, of which of its things. In levels: whose level.
    part: Column | None = None
    number: int = 1
    name: str = ""

    @property
    def identity(self) -> tuple[str, str, int, str]:
        return self.column.key, self.part.key if self.part else "", self.number, fold(self.name)


def key_of(heading: str) -> str:
    return "".join(filter(str.isalnum, fold(heading[:100].replace("&", "and"))))


def _keys(column: Column) -> list[str]:
    return [key_of(name) for name in (column.key, column.heading, *column.also)]


class Headings:
    """Looks up a game's columns by key, heading or alias."""

    def __init__(self, game: RuleSet[Any, Any]) -> None:
        self.game, columns = game, game.layout.columns
        self._slots = {key: Slot(c, part) for c in columns for part in c.parts for key in _keys(part)}
        self._slots |= {key: Slot(c) for c in (*METADATA, NAME, PLAYER, *columns) for key in _keys(c)}
        self._levels = {key_of(column.each): column for column in columns if column.each}

    def find(self, heading: str) -> Slot | None:
        kind, _, name = heading.partition(":")
        if name.strip() and key_of(kind) in self._levels:
            return Slot(self._levels[key_of(kind)], name=name.strip())
        # A heading may carry a hint, as in "WP (0 to 10)".
        for key in (key_of(heading), key_of(re.sub(r"[(\[].*", "", heading))):
            if key in self._slots:
                return self._slots[key]
            if numbered := _NUMBERED.fullmatch(key):
                slot = self._slots.get(numbered[1] + numbered[3]) or self._slots.get(numbered[3])
                if slot and slot.part and 1 <= int(numbered[2]) <= slot.column.high:
                    return replace(slot, number=int(numbered[2]))
        return None

    def resolve(self, headings: Sequence[str]) -> list[Slot | None]:
        """Each heading's slot, or None if it is unknown. A duplicate or a likely misspelling is refused."""
        slots = [self.find(heading) for heading in headings]
        seen: dict[tuple[str, str, int, str], str] = {}
        for heading, slot in zip(headings, slots, strict=True):
            if slot and slot.identity in seen:
                raise Refused(f"{quoted(seen[slot.identity])} and {quoted(heading)} are the same thing. Keep one.")
            if slot:
                seen[slot.identity] = heading
        unknown = [heading for heading, slot in zip(headings, slots, strict=True) if slot is None]
        self._require_this_game(unknown, len(seen))
        lacking = {k: s for k, s in self._slots.items() if s.identity not in seen and s.column not in METADATA}
        for heading in unknown:
            if near := get_close_matches(key_of(heading), lacking, 1, 0.82):
                meant = (lacking[near[0]].part or lacking[near[0]].column).heading
                raise Refused(f"I do not know {quoted(heading)}. If it is {meant}, call it that; if not, take it out.")
        return slots

    def _require_this_game(self, unknown: list[str], known: int) -> None:
        for other in GAMES.values() if len(unknown) > 1 else ():
            theirs = Headings(other)
            if sum(theirs.find(heading) is not None for heading in unknown) >= max(2, known // 2):
                raise self._wrong_game(other.title)

    def _wrong_game(self, title: str) -> Refused:
        return Refused(f"This is a sheet for {title}, and the campaign plays {self.game.title}. Use another file.")

    def check_metadata(self, fields: Fields) -> None:
        kind, game, version = (fields.pop(column.key, None) for column in METADATA)
        if kind and key_of(kind) != key_of(FORMAT):
            raise Refused(f"This is {quoted(kind)}, not a character. /character export makes a file that I can read.")
        if version and version > VERSION:
            raise Refused("This comes from a newer Headmistress. Whoever hosts me must upgrade.")
        for other in GAMES.values() if game else ():
            if other is not self.game and key_of(game) in (key_of(other.key), key_of(other.title)):
                raise self._wrong_game(other.title)

    def entry(self, place: str, slots: Sequence[Slot | None], headings: Sequence[str], values: Sequence[Any]) -> Entry:
        fields: Fields = {}
        groups: dict[str, dict[int, Fields]] = {}
        found = [(slot, heading.strip(), v) for slot, heading, v in zip(slots, headings, values, strict=True) if slot]
        # A file of another game or version says so before its values puzzle anyone.
        self.check_metadata({s.column.key: cells.read(s.column, v, h) for s, h, v in found if s.column in METADATA})
        for slot, heading, value in sorted(found, key=lambda one: bool(one[0].name)):
            column = slot.column
            if column.kind == "group":
                things = groups.setdefault(column.key, {})
                for number, part, one in self._parts(slot, heading, value):
                    if (read := cells.read(part, one, heading if slot.part else f"{heading}: {part.key}")) is not None:
                        if part.key in things.setdefault(number, {}):
                            raise Refused(f"{column.heading} are given in two ways. Keep one.")
                        things[number][part.key] = read
            elif slot.name:
                fields[column.key] = fields.get(column.key) or {}
                cells.add_level(fields[column.key], column, slot.name, value)
            elif column not in METADATA:
                fields[column.key] = cells.read(column, value, heading)
        for key, things in groups.items():
            # A spreadsheet's unticked boxes fill the columns of things that she does not have.
            fields[key] = [things[n] for n in sorted(things) if any(v not in (False, "-") for v in things[n].values())]
        if not (name := fields.pop("name", None)):
            raise Refused("There is no name. Give one.")
        return Entry(place, clean_name(name), fields.pop("player", None), fields)

    def _parts(self, slot: Slot, heading: str, value: Any) -> Iterator[tuple[int, Column, Any]]:
        column = slot.column
        if slot.part:
            yield slot.number, slot.part, value
            return
        things = value if isinstance(value, list) else [value]
        if len(things) > column.high:
            raise Refused(f"{heading} holds {column.high} at most. Leave some out.")
        parts = {key: part for part in column.parts for key in _keys(part)}
        for number, thing in enumerate(things, 1):
            for key, one in (thing if isinstance(thing, dict) else {column.parts[0].key: thing}).items():
                if key_of(key) not in parts:
                    raise Refused(f"{heading} has no {quoted(key)}. Use {listed((p.key for p in column.parts), 'or')}.")
                yield number, parts[key_of(key)], one


def left_out(headings: Sequence[str]) -> list[str]:
    if not headings:
        return []
    hint = "A skill of your own goes under a heading such as “Skill: Forgery”."
    return [f"I left out {listed(map(quoted, dict.fromkeys(headings)))}, which no sheet has. {hint}"]
