"""Finding the events that are no longer true, because a GM took them back or a later one took their place."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.event_types import EventTypes
from bot.referee.documents import decode
from bot.store.rows import RecordRow
from rules.events import Event


@dataclass
class Happening:
    # The key of the command that brought it about.
    key: str
    event: Event
    passage: str
    undone: bool


def places(happened: Sequence[Event]) -> list[int]:
    """Those of the events that a later one took the place of."""
    earlier: list[Event] = []
    found: list[int] = []
    for event in happened:
        found += event.takes_back(earlier)
        earlier.append(event)
    return found


def happenings(records: Sequence[RecordRow], event_types: EventTypes) -> list[Happening]:
    found = [
        Happening(record.key, event, passage, record.struck_from is not None and index >= record.struck_from)
        for record in records
        for index, (event, passage) in enumerate(
            zip(event_types.decode(record.events), decode(record.told, list[str]), strict=True)
        )
    ]
    standing = [one for one in found if not one.undone]
    for place in places([one.event for one in standing]):
        standing[place].undone = True
    return found
