"""Limits how many commands one person may give, at once and in ten seconds."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rules.refusal import Refused

WINDOW = 10
AT_ONCE = 4


class RateLimiter:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._window = 0
        self._recent: Counter[int] = Counter()
        self._running: dict[int, int] = {}

    @contextmanager
    def admit(self, user: int, now: float) -> Iterator[None]:
        if (window := int(now // WINDOW)) != self._window:
            self._window, self._recent = window, Counter()
        self._recent[user] += 1
        if self._limit and (self._recent[user] > self._limit or self._running.get(user, 0) >= AT_ONCE):
            raise Refused(f"One thing at a time, dear. That was not done: wait {WINDOW} seconds and try again.")
        self._running[user] = self._running.get(user, 0) + 1
        try:
            yield
        finally:
            self._running[user] -= 1
            if not self._running[user]:
                del self._running[user]
