"""Runs one bot at a time on simcord, with a clock that moves only when it is told to."""

import asyncio
import contextlib
import contextvars
import math
from collections.abc import Awaitable, Iterator
from datetime import datetime
from typing import Any, TypeVar

import discord
from simcord import Env
from simcord._runtime import _attach_bot, _CallbackRecord

from bot.offline.backend import Discord

T = TypeVar("T")

# A pause of up to this many seconds, such as a quick retry, belongs to the step that began it.
SHORT_PAUSE = 5.0
# Real seconds that the bot may work without becoming idle.
SETTLE_TIMEOUT = 120.0
# Real seconds between checks on a busy bot. A task that ends is noticed at once, and each check costs CPU.
POLL = 0.005


class BotRunner(Env):
    backend: Discord

    def __init__(self, bot: discord.Client, start: datetime | None) -> None:
        super().__init__(bot, settle_timeout=SETTLE_TIMEOUT)
        self.backend = Discord()
        if start is not None:
            self.backend.clock._epoch = start
        self._pauses: list[_CallbackRecord] = []
        self._held = False
        self._logging_in = False

    async def open(self, bot: discord.Client) -> None:
        """Log a bot in and let it catch up."""
        self._logging_in = True
        try:
            await (_attach_bot(self, bot) if self._started else self.start())
        except BaseException:
            # The database's threads would keep the process alive. A failure to close must not hide the first error.
            with contextlib.suppress(Exception):
                await bot.close()
            raise
        finally:
            self._logging_in = False
        await self.rest()

    async def close(self) -> None:
        """Stop the bot as a signal would; simcord by itself only cancels its tasks."""
        if self._runtime is not None:
            try:
                await self.call(self.bot.close())
            finally:
                await self._detach_bot()

    async def call(self, work: Awaitable[T]) -> T:
        """Await something as the bot would, on its clock."""
        with self._bot_scope():
            task = asyncio.ensure_future(work)
        await self.rest()
        if not task.done():
            task.cancel()
            raise TimeoutError(f"The bot is still waiting for something after {SHORT_PAUSE:g} seconds of its time.")
        return task.result()

    async def rest(self) -> None:
        """Run the bot until it is idle, moving the clock through any short pauses."""
        await self._settle_internal()
        horizon = self._virtual_time + SHORT_PAUSE
        while True:
            self._pauses = [
                pause
                for pause in self._pauses
                if pause.handle and not pause.handle.cancelled() and (pause.when or 0) > self._virtual_time
            ]
            due = min((pause.when or 0 for pause in self._pauses), default=math.inf)
            if due > horizon:
                return
            await self._advance_to(due, math.inf)

    async def wait(self, seconds: float) -> None:
        """Move the clock on, firing each of the bot's timers at its own time."""
        await self._advance_to(self._virtual_time + seconds, math.inf)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep the bot from starting on the interactions made inside, so that they race."""
        self._held = True
        try:
            yield
        finally:
            self._held = False

    def take_errors(self) -> list[BaseException]:
        """The exceptions that escaped the bot's tasks since the last call."""
        errors, self._errors = self._errors, []
        self._error_ids.clear()
        return errors

    async def _settle_internal(self, **options: Any) -> None:
        # simcord's defaults sleep 50 ms a step and give a whole month of waiting one time limit.
        if not self._held:
            await super()._settle_internal(idle=POLL, dispatch=options.get("dispatch"))

    def _schedule_timer(
        self,
        record: _CallbackRecord,
        callback: Any,
        args: tuple[Any, ...],
        schedule_context: contextvars.Context | None,
    ) -> None:
        # simcord also fires timers by the wall clock, which would make a slow machine play differently.
        if (record.when or 0) - self._virtual_time > SHORT_PAUSE:
            return
        if self._logging_in:
            super()._schedule_timer(record, callback, args, schedule_context)
        else:
            self._pauses.append(record)

    def _process_resource_deadlines(self) -> None:
        # The bot has no polls or scheduled events, for which simcord would search every message.
        self.backend.archive_idle_threads()

    def _next_resource_deadline(self) -> None:
        return None

    def _capture_errors(self) -> None:
        """Keep simcord from replacing the bot's error handlers. The table finds their errors in the log."""
