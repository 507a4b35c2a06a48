"""Background work that can be stopped cleanly."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from bot import logs

Job = Callable[[], Coroutine[Any, Any, None]]

log = logging.getLogger(__name__)


async def cancel(task: asyncio.Task[Any]) -> None:
    """Cancel a task until it stops. In Python 3.11, `wait_for` swallows a cancellation that comes as its work ends."""
    while task.cancel():
        await asyncio.wait([task], timeout=0.5)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self.stopping = False

    def start(self, job: Job) -> None:
        if not self.stopping:
            task = asyncio.create_task(job())
            self._running.add(task)
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logs.failed(log, "Background work failed", error)

    def later(self, name: Hashable, seconds: float, job: Job) -> None:
        """Start a job after so many seconds. This replaces any timer of the same name."""

        def fire() -> None:
            del self._timers[name]
            self.start(job)

        self.cancel(name)
        if not self.stopping:
            self._timers[name] = asyncio.get_running_loop().call_later(seconds, fire)

    def is_planned(self, name: Hashable) -> bool:
        return name in self._timers

    def cancel(self, name: Hashable) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()

    async def stop(self, grace: float) -> None:
        self.stopping = True
        for name in list(self._timers):
            self.cancel(name)
        if self._running:
            _, late = await asyncio.wait(self._running, timeout=grace)
            await asyncio.gather(*map(cancel, late))
