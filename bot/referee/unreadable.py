"""A fight whose stored row cannot be decoded. It stops its own channel, and no other, until it is set aside."""

import msgspec
from msgspec import Struct

from bot.referee.documents import FightState, decode


class _Named(Struct):
    name: str = ""


def fight_name(state: str) -> str:
    """From `fights.state`. Empty if even that much cannot be read."""
    try:
        return decode(decode(state, FightState).fight, _Named).name
    except msgspec.DecodeError:
        return ""
