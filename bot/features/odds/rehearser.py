"""The process that plays a set-up over and over: a `Script` comes in on stdin, and a `Tally` goes out on stdout."""

import os
import random
import sys
import time
from typing import Any

import msgspec
from msgspec import Raw, Struct

from rules.dice import Roll
from rules.games import GAMES
from rules.options import Value
from rules.rehearsal import Start, Tally, rehearse
from rules.scene import Scene

NICENESS = 10
_FACES = range(1, 7)


class Script(Struct):
    game: str
    fight: Raw
    house_rules: dict[str, Value]
    lore: dict[str, Any]
    start: Start
    times: int
    # The rehearsal stops at whichever limit comes first: CPU time, or time on the clock.
    cpu_seconds: float
    seconds: float


class PracticeDice:
    """Seeded dice for rehearsals, separate from any fight's own dice."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def roll(self, count: int) -> Roll:
        return Roll(self._random.choices(_FACES, k=count))

    def pick(self, count: int) -> int:
        return self._random.randrange(count)


def perform(script: Script) -> Tally:
    game = GAMES[script.game]
    fight = msgspec.json.decode(script.fight, type=game.fight_type)
    # The same dice every time, so that a change in the figures comes from a change in the set-up.
    scene = Scene(game, PracticeDice(0), str, fight, house_rules=script.house_rules, lore=script.lore)
    worked, waited = time.process_time() + script.cpu_seconds, time.monotonic() + script.seconds
    return rehearse(
        scene, script.start, script.times, lambda: time.process_time() < worked and time.monotonic() < waited
    )


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    script = msgspec.json.decode(sys.stdin.buffer.read(), type=Script)
    sys.stdout.buffer.write(msgspec.json.encode(perform(script)))


if __name__ == "__main__":
    main()
