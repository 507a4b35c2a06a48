"""Every kind of event, with its teller registered. A new game's voice is imported here."""

from functools import reduce
from operator import or_

import msgspec

from bot.voice import imports, shared, sskiller, trinians
from bot.voice.narrator import TELLERS
from rules.events import Event

__all__ = ["decode_events", "imports", "shared", "sskiller", "trinians"]

_EVENT = reduce(or_, TELLERS)
_DECODER: msgspec.json.Decoder[list[Event]] = msgspec.json.Decoder(list[_EVENT])  # type: ignore[valid-type]


def decode_events(stored: str) -> list[Event]:
    return _DECODER.decode(stored)
