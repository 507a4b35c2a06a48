"""Reading stored events back, by their tags."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from types import ModuleType
from typing import Any

import msgspec

from rules.events import Event


def events_in(module: ModuleType) -> list[type[Event]]:
    """Every kind of event that the module defines."""
    kinds = (thing for thing in vars(module).values() if isinstance(thing, type) and issubclass(thing, Event))
    return [kind for kind in kinds if kind.__module__ == module.__name__ and kind is not Event]


class EventTypes:
    """Every kind of event that can be stored. Two with one tag are an error."""

    def __init__(self, kinds: Iterable[type[Event]]) -> None:
        self.by_tag: dict[str, type[Event]] = {}
        for kind in kinds:
            if (tag := str(kind.__struct_config__.tag)) in self.by_tag:
                raise ValueError(f"Two kinds of event have the tag {tag}.")
            self.by_tag[tag] = kind
        any_event = reduce(or_, self.by_tag.values())
        self._decoder: msgspec.json.Decoder[list[Event]] = msgspec.json.Decoder(list[any_event])  # type: ignore[valid-type]

    def decode(self, stored: str) -> list[Event]:
        """The events of one record."""
        return self._decoder.decode(stored)

    def convert(self, exported: Mapping[str, Any]) -> Event:
        """One event of an exported fight. Raises ValidationError."""
        if (tag := str(exported.get("event"))) not in self.by_tag:
            raise msgspec.ValidationError(f"Unknown kind of event {tag[:40]!r}")
        # Not strict, because large ids are exported as strings.
        return msgspec.convert(exported, self.by_tag[tag], strict=False)
