"""The differences between two states of a fight, which are all that undo data need hold.

A state is cut into pieces of JSON, such as `fight.round`, `fight.combatants.<id>` and `memory.parts.<id>`.
"""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw, Struct

from rules.state import Data

Pieces = dict[str, Raw]

# The ids in order of play. Asks need no such piece, since undo and rewind work them out afresh.
_ORDER = "fight.combatants"
_COMBATANT, _ASK, _PART = "fight.combatants.", "fight.asks.", "memory.parts."


class Patch(Data, kw_only=True):
    """What turns one state into another."""

    put: Pieces = {}
    drop: list[str] = []


class _Keyed(Struct):
    id: str = ""
    key: str = ""


class _Seat(Struct):
    sheet: _Keyed


# Splits a JSON object into its fields, without decoding them.
fields_of = msgspec.json.Decoder(dict[str, Raw]).decode
_items = msgspec.json.Decoder(list[Raw]).decode
_seats = msgspec.json.Decoder(list[_Seat]).decode
_keys = msgspec.json.Decoder(list[_Keyed]).decode


def _prefixed(prefix: str, pieces: Mapping[str, Raw]) -> Pieces:
    return {prefix + name: value for name, value in pieces.items()}


def _under(prefix: str, pieces: Pieces) -> Pieces:
    return {name.removeprefix(prefix): value for name, value in pieces.items() if name.startswith(prefix)}


def of_fight(fight: Raw) -> Pieces:
    fields = fields_of(fight)
    combatants, asks = fields.pop("combatants", b"[]"), fields.pop("asks", b"[]")
    ids = [seat.sheet.id for seat in _seats(combatants)]
    return {
        **_prefixed("fight.", fields),
        _ORDER: Raw(msgspec.json.encode(ids)),
        **{_COMBATANT + who: one for who, one in zip(ids, _items(combatants), strict=True)},
        **{_ASK + ask.key: one for ask, one in zip(_keys(asks), _items(asks), strict=True)},
    }


def of_state(state: str) -> Pieces:
    """Cut the JSON of a `FightState` into pieces, leaving out its `unrecorded_changes`."""
    fields = fields_of(state)
    fields.pop("drift", None)
    fight, memory = fields.pop("fight"), fields_of(fields.pop("memory", b"{}"))
    parts = fields_of(memory.pop("parts", b"{}"))
    return {**fields, **of_fight(fight), **_prefixed("memory.", memory), **_prefixed(_PART, parts)}


def fight_only(pieces: Pieces) -> Pieces:
    return {name: value for name, value in pieces.items() if name.startswith("fight.")}


def combatants(pieces: Pieces) -> Pieces:
    """The pieces that are combatants, by id."""
    return _under(_COMBATANT, pieces)


def as_state(pieces: Pieces) -> str:
    """The JSON of the `FightState` that these make up."""

    def plain(prefix: str) -> dict[str, Any]:
        return {name: value for name, value in _under(prefix, pieces).items() if "." not in name}

    by_id, order = combatants(pieces), msgspec.json.decode(pieces[_ORDER])
    fight = plain("fight.") | {"combatants": [by_id[who] for who in order], "asks": [*_under(_ASK, pieces).values()]}
    memory = plain("memory.") | {"parts": _under(_PART, pieces)}
    return msgspec.json.encode(plain("") | {"fight": fight, "memory": memory}).decode()


def between(start: Pieces, end: Pieces) -> Patch:
    put = {name: value for name, value in end.items() if start.get(name) != value}
    return Patch(put=put, drop=[name for name in start if name not in end])


def applied(pieces: Pieces, *patches: Patch | None) -> Pieces:
    result = dict(pieces)
    for patch in filter(None, patches):
        result.update(patch.put)
        for name in patch.drop:
            result.pop(name, None)
    return result
