"""What is stored with a command so that it can be taken back."""

import zlib
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct, field

from bot.referee.patches import Patch
from rules.state import Data


class Change(Struct, array_like=True):
    """One row as it was before a command."""

    kind: Literal["campaign", "character"]
    id: str
    before: str | None
    # A digest of the row afterwards, by which undo knows that nothing else has changed it since.
    after: str


class Checkpoint(Struct, array_like=True):
    """The fight just before one action, and how many of the command's events came before it."""

    events: int
    round: int
    actor: str
    fight: Raw
    # The campaign's lore, if the command had changed it by then.
    lore: dict[str, Any] | None = None
    # Somebody gave the order for it.
    ordered: bool = False


class Turn(Struct, array_like=True):
    """A checkpoint as it is stored."""

    events: int
    round: int
    actor: str
    ordered: bool
    # A `Patch` from the fight before the last turn, or for the first from the fight before the command.
    patch: Raw = Raw(b"{}")
    lore: dict[str, Any] | None = None


class Undo(Data, kw_only=True):
    """All that is needed to take one command back."""

    changes: list[Change] = []
    # From the fight after the command to the fight before it, and that state's own `unrecorded_changes`.
    patch: Patch | None = None
    unrecorded_changes: Patch | None = field(default=None, name="drift")
    turns: list[Turn] = []
    # For a rewind: how far each record that it struck out was struck before.
    strikes: dict[int, int | None] = {}
    # How many of its events were the command's own, before the fight played on.
    own_events: int = 0
    # The campaign's lore afterwards, if the command changed it.
    lore: dict[str, Any] | None = None
    # A `Document` of the features' `UndoNotes`.
    notes: Raw = Raw(b"{}")

    def packed(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), 1)

    @classmethod
    def unpacked(cls, stored: bytes) -> "Undo":
        return msgspec.json.decode(zlib.decompress(stored), type=cls)
