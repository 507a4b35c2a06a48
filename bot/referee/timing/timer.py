"""One timer for the soonest deadline, and a heartbeat by which an outage is measured."""

import asyncio
import logging
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from functools import partial

from bot import durations, logs
from bot.errors import StoreError
from bot.referee.referee import Referee, own_request
from bot.referee.request import Outcome
from bot.store.queries import deadlines, metadata
from bot.store.shards import Shards
from bot.tasks import Tasks

HEARTBEAT = 15 * durations.MINUTE
RETRY = durations.MINUTE
SLOW_RECONNECT = 2 * durations.MINUTE
# A shorter outage is not worth an edit of every message that shows a deadline.
NOTICEABLE = 30 * durations.MINUTE
_BATCH = 50
# A heartbeat this late means that the machine slept, or that the database could not be written.
_MISSED = HEARTBEAT + 2 * durations.MINUTE
# A clock may be put back by less than this without any deadline moving.
_JITTER = durations.MINUTE
_LONGEST_REST = 6 * durations.HOUR
# A deadline that is still due after being dealt with this often is going round in circles.
_MOST_TURNS = 50

log = logging.getLogger(__name__)


def _is_recent(beat: int, now: int) -> bool:
    return -_JITTER < now - beat < _MISSED


def _last_alive(beats: dict[str, int], shard: int, count: int, now: int) -> int:
    """When a shard's deadlines last ran, under this count of shards or under an earlier one."""
    others = [at for name, at in beats.items() if not name.endswith(f"/{count}")]
    if (own := beats.get(f"{shard}/{count}")) is None:
        return max(others, default=now)
    # Those are never written again, so one from a wrong clock must not count for ever.
    return max([own, *(at for at in others if at <= now)])


class Timer:
    """Calls each deadline's handler when it falls due.

    Deadlines run only for shards that are connected, and while commands can be stored.
    """

    def __init__(self, referee: Referee, removed: Container[int]) -> None:
        """Nothing falls due in the servers in `removed`."""
        self._referee, self._removed = referee, removed
        self._tasks = Tasks()
        self._count = 1
        self._connected: set[int] = set()
        # The last heartbeat of each shard whose deadlines are running: it is connected, and its outage is allowed for.
        self._running: dict[int, int] = {}
        self._armed_for: int | None = None
        self._sweeping = self._again = False
        # The owners of deadlines that failed, and when to try each again, so that one cannot hold up the rest.
        self._resting: dict[str, int] = {}
        self._failures: Counter[str] = Counter()
        self._changing = asyncio.Lock()
        self._extending = 0
        referee.observers.append(self._notice)
        referee.database.on_outage = self._notice_outage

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
        """Wait until any outage has been allowed for, so that a command's new deadlines are not extended too."""
        if self._extending:
            async with self._changing:
                pass
        elif not all(map(self._is_running, self._connected)):
            # If the database is still away, the command will say so itself.
            with suppress(StoreError):
                await self._note_all_alive()

    def look_again(self) -> None:
        """Read the deadlines afresh, even those that failed."""
        self._resting.clear()
        self._armed_for = None
        self._arm(self._referee.now)

    def _notice_outage(self) -> None:
        """Stop the deadlines until a heartbeat can be written. They are then extended from the one before."""
        if self._running:
            self._running.clear()
            self._tasks.later("heartbeat", RETRY, self._beat)

    async def _halt(self, shards: set[int]) -> None:
        now = self._referee.now
        async with self._changing:
            beats = {shard: self._running.pop(shard) for shard in sorted(shards) if shard in self._running}
            # After a missed heartbeat the outage began then, and not now.
            if on_time := [shard for shard, last in beats.items() if _is_recent(last, now)]:
                try:
                    async with self._referee.database.writing() as connection:
                        for shard in on_time:
                            await metadata.beat(connection, f"{shard}/{self._count}", now)
                except Exception as error:
                    logs.failed(log, "The heartbeat could not be written", error)

    def _is_running(self, shard: int) -> bool:
        last = self._running.get(shard)
        return shard in self._connected and last is not None and _is_recent(last, self._referee.now)

    async def _beat(self) -> None:
        self._tasks.later("heartbeat", HEARTBEAT, self._beat)
        try:
            await self._note_all_alive()
        except Exception as error:
            logs.failed(log, "The heartbeat could not be written", error)
            self._tasks.later("heartbeat", RETRY, self._beat)

    async def _note_all_alive(self) -> None:
        extending = not all(map(self._is_running, self._connected))
        self._extending += extending
        try:
            async with self._changing:
                for shard in sorted(self._connected):
                    await self._note_alive(shard)
        finally:
            self._extending -= extending

    async def _note_alive(self, shard: int) -> None:
        count, now, was_running = self._count, self._referee.now, self._is_running(shard)
        name, shards, last = f"{shard}/{count}", Shards(count, (shard,)), now
        async with self._referee.database.writing() as connection:
            if not was_running:
                last = _last_alive(await metadata.heartbeats(connection), shard, count, now)
            went_back, noticeable = last - now >= _JITTER, abs(now - last) >= NOTICEABLE
            if now > last or went_back:
                # One that was set while the clock was wrong is still far off, so its owner must look at it.
                await deadlines.extend(connection, shards, now - last, wake_at=now if went_back or noticeable else None)
            await metadata.beat(connection, name, now)
        self._running[shard] = now
        if now > last:
            log.info("Shard %s was out for %s; its deadlines are extended", name, durations.in_words(now - last))
        if went_back:
            log.warning(
                "The clock has gone back %s; shard %s's deadlines follow it", durations.in_words(last - now), name
            )
        if not was_running:
            self.look_again()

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
        self._resting = {owner: until for owner, until in self._resting.items() if until > referee.now}
        async with referee.database.reading() as connection:
            soonest = await deadlines.soonest(connection, Shards(self._count, running), list(self._resting), _BATCH)
        for deadline in soonest:
            if deadline.due_at and deadline.due_at > referee.now:
                self._arm(deadline.due_at)
                break
            self._again = True
            if deadline.guild_id in self._removed:
                self._resting[deadline.owner] = referee.now + _LONGEST_REST
            elif self._is_running(Shards(self._count).of(deadline.guild_id)):
                turns[deadline.owner] += 1
                await self._fire(deadline, turns[deadline.owner])
        if self._resting:
            self._arm(min(self._resting.values()))

    async def _fire(self, deadline: deadlines.Deadline, turn: int) -> None:
        """Call the deadline's handler. If that fails, the deadline rests for longer each time."""
        referee, owner = self._referee, deadline.owner
        try:
            if turn > _MOST_TURNS:
                raise RuntimeError("It is still due.")
            handler = referee.hooks.deadlines[deadline.kind]
            request = own_request(deadline.guild_id, deadline.channel_id, deadline.home_id, "a deadline")
            if (reply := await referee.write(request, lambda ctx: handler(ctx, owner))).refused:
                raise StoreError(reply.text)
            del self._failures[owner]
        except Exception as error:
            logs.failed(log, f"The deadline of {deadline.kind} {owner} failed, and will be tried again", error)
            self._resting[owner] = referee.now + min(_LONGEST_REST, RETRY * 2 ** self._failures[owner])
            self._failures[owner] += 1
