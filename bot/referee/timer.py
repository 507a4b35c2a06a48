"""One timer for the soonest deadline, and a heartbeat by which an outage is measured."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial

from bot import durations, logs
from bot.referee import deadlines
from bot.referee.referee import Referee, own_request
from bot.referee.request import Outcome
from bot.store.queries import games, metadata
from bot.store.shards import Shards
from bot.tasks import Tasks

HEARTBEAT = 15 * durations.MINUTE
RETRY = durations.MINUTE
SLOW_RECONNECT = 2 * durations.MINUTE
# A shorter outage is not worth an edit of every board, each with its picture.
NOTICEABLE = 30 * durations.MINUTE
_BATCH = 50
# A heartbeat this late means that the machine slept, or that the database could not be written.
_MISSED = HEARTBEAT + 2 * durations.MINUTE
# A fight that is still due after being dealt with this often is going round in circles.
_MOST_TURNS = 50

log = logging.getLogger(__name__)


class Timer:
    """Deadlines run only for shards that are connected: nobody can answer on one that is not."""

    def __init__(self, referee: Referee, boards_are_stale: Callable[[int], Awaitable[None]]) -> None:
        """`boards_are_stale` is called with a shard whose deadlines have been noticeably extended."""
        self._boards_are_stale = boards_are_stale
        self._referee = referee
        self._tasks = Tasks()
        self._count = 1
        self._connected: set[int] = set()
        # The last heartbeat of each shard whose deadlines are running: it is connected, and its outage is allowed for.
        self._running: dict[int, int] = {}
        self._armed_for: int | None = None
        self._sweeping = self._again = False
        # Fights whose deadline failed, and when to try each again, so that one cannot hold up the rest.
        self._resting: dict[str, int] = {}
        self._changing = asyncio.Lock()
        self._extending = 0
        referee.observers.append(self._notice)

    async def connect(self, shard: int, count: int) -> None:
        """Extend the shard's deadlines by the time since its last heartbeat, and start them."""
        if shard not in self._connected and not self._tasks.stopping:
            log.info("Shard %d/%d is connected", shard, count)
            self._tasks.cancel(shard)
            self._count = count
            self._connected.add(shard)
            await self._beat()

    async def disconnect(self, shard: int) -> None:
        if shard in self._connected:
            # Discord ends every connection now and then, so only one that stays down is worth a warning.
            log.info("Shard %d/%d has lost its connection; its deadlines are stopped", shard, self._count)
            self._tasks.later(shard, SLOW_RECONNECT, partial(self._warn_of_absence, shard))
            self._connected.remove(shard)
            await self._halt({shard})

    async def _warn_of_absence(self, shard: int) -> None:
        log.warning("Shard %d/%d has been unable to reconnect for two minutes", shard, self._count)

    async def stop(self, grace: float) -> None:
        self._connected.clear()
        await self._tasks.stop(grace)
        await self._halt(set(self._running))

    async def caught_up(self) -> None:
        """A command waits for any extension: its own deadlines need none, and it must not overwrite one."""
        if self._extending:
            async with self._changing:
                pass

    async def _halt(self, shards: set[int]) -> None:
        now = self._referee.now
        async with self._changing:
            beats = {shard: self._running.pop(shard) for shard in sorted(shards) if shard in self._running}
            # After a missed heartbeat the outage began then, and not now.
            if on_time := [shard for shard, last in beats.items() if now - last < _MISSED]:
                try:
                    async with self._referee.database.writing() as connection:
                        for shard in on_time:
                            await metadata.beat(connection, f"{shard}/{self._count}", now)
                except Exception as error:
                    logs.failed(log, "The heartbeat could not be written", error)

    def _is_running(self, shard: int) -> bool:
        last = self._running.get(shard)
        return shard in self._connected and last is not None and self._referee.now - last < _MISSED

    async def _beat(self) -> None:
        self._tasks.later("heartbeat", HEARTBEAT, self._beat)
        extending = not all(map(self._is_running, self._connected))
        self._extending += extending
        try:
            async with self._changing:
                for shard in sorted(self._connected):
                    await self._note_alive(shard)
        except Exception as error:
            logs.failed(log, "The heartbeat could not be written", error)
            self._tasks.later("heartbeat", RETRY, self._beat)
        finally:
            self._extending -= extending

    async def _note_alive(self, shard: int) -> None:
        count, now, was_running = self._count, self._referee.now, self._is_running(shard)
        name, last = f"{shard}/{count}", now
        async with self._referee.database.writing() as connection:
            if not was_running:
                beats = await metadata.heartbeats(connection)
                # The shards were last counted another way if such a heartbeat is the newer.
                last = max(
                    (at for key, at in beats.items() if key == name or not key.endswith(f"/{count}")), default=now
                )
            if now > last:
                await games.extend(
                    connection, Shards(count, (shard,)), now - last, edit_boards=now - last >= NOTICEABLE
                )
            await metadata.beat(connection, name, now)
        self._running[shard] = now
        if now > last:
            log.info("Shard %s was out for %s; its deadlines are extended", name, durations.in_words(now - last))
        if now - last >= NOTICEABLE:
            await self._boards_are_stale(shard)
        if not was_running:
            self._armed_for = None
            self._arm(now)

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
        turns: Counter[str] = Counter()
        try:
            if not all(map(self._is_running, self._connected)):
                await self._beat()
            while self._again:
                self._again = False
                await self._fire_due(turns)
        except Exception as error:
            logs.failed(log, "The deadlines could not be read", error)
            self._arm(self._referee.now + RETRY)
        finally:
            self._sweeping = False

    async def _fire_due(self, turns: Counter[str]) -> None:
        referee = self._referee
        if not (running := tuple(filter(self._is_running, self._connected))):
            return
        self._resting = {fight: until for fight, until in self._resting.items() if until > referee.now}
        async with referee.database.reading() as connection:
            soonest = await games.soonest(connection, Shards(self._count, running), list(self._resting), _BATCH)
        for row in soonest:
            if row.due_at > referee.now:
                self._arm(row.due_at)
                break
            self._again = True
            if not self._is_running((row.guild_id >> 22) % self._count):
                continue
            turns[row.id] += 1
            try:
                if turns[row.id] > _MOST_TURNS:
                    raise RuntimeError("It is still due.")
                request = own_request(row.guild_id, row.channel_id, row.home_id, "acting for the absent")
                if (reply := await referee.write(request, deadlines.fall_due)).refused:
                    raise RuntimeError(reply.text)
            except Exception as error:
                logs.failed(log, f"The deadline of fight {row.id} failed, and will be tried again", error)
                self._resting[row.id] = referee.now + RETRY
        if self._resting:
            self._arm(min(self._resting.values()))
