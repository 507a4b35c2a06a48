"""One timer for the soonest deadline, and a heartbeat by which an outage is measured."""

import asyncio
import logging

from bot import durations
from bot.referee import deadlines
from bot.referee.outcome import Outcome
from bot.referee.referee import Referee, own_call
from bot.store import games, notes
from bot.store.shards import Shards
from bot.tasks import Tasks

HEARTBEAT = 15 * durations.MINUTE
RETRY = durations.MINUTE
_BATCH = 50

log = logging.getLogger(__name__)


class Timer:
    """Deadlines run only for shards that are connected: nobody can answer on one that is not."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._tasks = Tasks()
        self._count = 1
        self._connected: set[int] = set()
        self._armed_for: int | None = None
        self._sweeping = self._again = False
        # Fights whose deadline failed, and when to try each again, so that one cannot hold up the rest.
        self._resting: dict[str, int] = {}
        self._changing = asyncio.Lock()
        referee.observers.append(self._notice)

    async def connect(self, shard: int, count: int) -> None:
        """Extend the shard's deadlines by the time since its last heartbeat, and start them."""
        async with self._changing:
            if shard in self._connected:
                return
            async with self._referee.database.writing() as connection:
                beats, name, now = await notes.heartbeats(connection), f"{shard}/{count}", self._referee.now
                # The shards were last counted another way if such a heartbeat is the newer.
                last = max(
                    (at for key, at in beats.items() if key == name or not key.endswith(f"/{count}")), default=now
                )
                if now > last:
                    await games.extend(connection, Shards(count, (shard,)), now - last)
                await notes.beat(connection, name, now)
            if now - last > durations.MINUTE:
                log.info("Shard %s was out for %s; its deadlines are extended", name, durations.in_words(now - last))
            self._count = count
            self._connected.add(shard)
        self._tasks.later("heartbeat", HEARTBEAT, self._beat)
        self._arm(now)

    async def disconnect(self, shard: int) -> None:
        async with self._changing:
            if shard in self._connected:
                self._connected.remove(shard)
                await self._note_alive({shard})

    async def stop(self) -> None:
        connected, self._connected = self._connected, set()
        await self._tasks.stop()
        await self._note_alive(connected)

    async def _note_alive(self, shards: set[int]) -> None:
        try:
            async with self._referee.database.writing() as connection:
                for shard in sorted(shards):
                    await notes.beat(connection, f"{shard}/{self._count}", self._referee.now)
        except Exception as error:
            log.error("The heartbeat could not be written: %s", getattr(error, "orig", error))

    async def _beat(self) -> None:
        self._tasks.later("heartbeat", HEARTBEAT, self._beat)
        await self._note_alive(self._connected)

    def _notice(self, outcome: Outcome) -> None:
        if outcome.due_at is not None:
            self._arm(outcome.due_at)

    def _arm(self, due: int) -> None:
        if self._connected and (self._armed_for is None or due < self._armed_for):
            self._armed_for = due
            self._tasks.later("deadline", max(0, due - self._referee.clock()), self._sweep)

    async def _sweep(self) -> None:
        self._armed_for, self._again = None, True
        if self._sweeping:
            return
        self._sweeping = True
        try:
            while self._again and self._connected:
                self._again = False
                await self._fire_due()
        except Exception:
            log.exception("The deadlines could not be read")
            self._arm(self._referee.now + RETRY)
        finally:
            self._sweeping = False

    async def _fire_due(self) -> None:
        referee = self._referee
        self._resting = {fight: until for fight, until in self._resting.items() if until > referee.now}
        async with referee.database.reading() as connection:
            shards = Shards(self._count, tuple(self._connected))
            soonest = await games.soonest(connection, shards, list(self._resting), _BATCH)
        for row in soonest:
            if row.due_at > referee.now:
                self._arm(row.due_at)
                break
            if (row.guild_id >> 22) % self._count not in self._connected:
                continue
            self._again = True
            try:
                call = own_call(row.guild_id, row.channel_id, row.home_id, "acting for the absent")
                if (reply := await referee.run(call, deadlines.fall_due, lean=True)).refused:
                    raise RuntimeError(reply.text)
            except Exception:
                log.exception("The deadline of fight %s failed, and will be tried again", row.id)
                self._resting[row.id] = referee.now + RETRY
        if self._resting:
            self._arm(min(self._resting.values()))
