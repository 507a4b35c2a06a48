"""When people look at Discord."""

import random
from bisect import bisect_right

from bot.durations import DAY, HOUR

LOOKS_A_DAY = 4
WAKING = 16 * HOUR
GREATEST_SHIFT = 8 * HOUR


class Looks:
    """One person's looks from `start` on: a Poisson process that runs only in waking hours."""

    def __init__(self, seed: str, start: float) -> None:
        self._chance = random.Random(seed)
        self._first_waking = start - DAY + self._chance.uniform(0, GREATEST_SHIFT)
        self._awake_for = 0.0
        self._times: list[float] = []

    def after(self, moment: float) -> float:
        while not self._times or self._times[-1] <= moment:
            self._awake_for += self._chance.expovariate(LOOKS_A_DAY / WAKING)
            days, rest = divmod(self._awake_for, WAKING)
            self._times.append(self._first_waking + days * DAY + rest)
        return self._times[bisect_right(self._times, moment)]
