"""How a game's sheet is laid out in a file. Keys, headings and words that were once released must stay readable."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from rules.state import Sheet

S = TypeVar("S", bound=Sheet)
# Values by column key. None is a cell left blank; a column that the file lacks is left out.
Fields = dict[str, Any]


@dataclass(frozen=True)
class Column:
    # Its key in JSON, and its heading in a spreadsheet.
    key: str
    heading: str
    # `levels` are numbers by name. A `group` is a list of things, each with the columns in `parts`.
    kind: Literal["text", "number", "flag", "word", "levels", "group"] = "text"
    # Other names that people give it.
    also: tuple[str, ...] = ()
    low: int = 0
    high: int = 0
    # The value that each word stands for. A number may have words too.
    words: Mapping[str, int | str] = field(default_factory=dict)
    parts: tuple["Column", ...] = ()
    # Part of the character's condition, such as a wound, which only a GM may change.
    condition: bool = False
    # For `levels`: what starts the heading of a column that holds just one, as in "Spell: Stun Bolt".
    each: str = ""


def spelled(*words: str) -> dict[str, int | str]:
    return {word: word for word in words}


class Layout(ABC, Generic[S]):
    """Converts a sheet to and from a file's columns. Standing orders and what lasts only a scene are left out."""

    columns: tuple[Column, ...]

    @abstractmethod
    def blank(self, sheet_id: str, name: str, player: int | None) -> S: ...

    @abstractmethod
    def write(self, sheet: S) -> Fields: ...

    @abstractmethod
    def read(self, sheet: S, fields: Fields) -> None:
        """Apply the fields to the sheet. Each is already of its column's kind, and within its range."""

    def over(self, sheet: S, fields: Fields) -> Fields:
        """`fields` with the gaps filled: a missing field from the sheet, and a blank one from a new sheet."""
        fresh = self.write(self.blank(sheet.id, sheet.name, sheet.player))
        return self.write(sheet) | {key: fresh.get(key) if value is None else value for key, value in fields.items()}
