"""Rolls, and the interface of the dice that are passed in. The rules never make a random number."""

from typing import Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")

MOST_SIDES = 100


class Roll(Struct, omit_defaults=True):
    """Dice of one size as they fell. Every roll is put in an event, so that it can be checked."""

    faces: list[int]
    seed: str | None = None
    counter: int | None = None
    scripted: bool = False
    sides: int = 6

    @property
    def total(self) -> int:
        return sum(self.faces)


class Dice(Protocol):
    def roll(self, count: int) -> Roll: ...

    def pick(self, count: int) -> int:
        """A number below `count`, for shuffles and tactics. It uses no game dice."""


def shuffled(things: list[T], dice: Dice) -> list[T]:
    left = list(things)
    return [left.pop(dice.pick(len(left))) for _ in things]
