"""The heaviest commands at the stated limits: how long each holds up everyone else, and its peak memory.

The largest fight has 100 combatants, one of them a player's, who all attack in every round and almost never get a hit
through. It is played for 300 rounds, which is as far as a rewind reaches. "A round" is the median time that the referee
took for one. The fight is then rewound to round 1, and that is undone; its log is opened; it is exported in each
format, and with its campaign; `/odds` is asked with the largest pools; and its player is forgotten.

The largest server has 1,000 campaigns with a live fight each, and one GM who is the author of every command. That GM
asks `/waiting`, and is then forgotten.

- The longest hold is the longest that a task which wakes every millisecond is kept waiting, so it includes what a
  thread does while it keeps Python's lock.
- Peak memory is what `tracemalloc` sees the command allocate, in a second run. Commands are given to the referee, so
  sending the answer is left out.
- While a member is forgotten, another task asks for the write lock every 20 ms. Its longest wait includes the rewriting
  of the file.
- Stored bytes are the events, passages, replies and undo data of one round, in which half of the cast are players who
  each give an order.
"""

import asyncio
import time
import tracemalloc
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from sqlalchemy import func, select, update

from benchmarks import crowd
from benchmarks.figures import Figure, Target, at_most
from benchmarks.party import ENEMIES, GIRLS, Party, Place, add_enemies, attack_on, referee_on
from bot.features.characters import characters
from bot.features.fights import fights
from bot.features.gm import gm
from bot.features.gm.looking_back import REACH
from bot.features.gm.rewind import rewind as go_back
from bot.features.gm.undo import undo as take_back
from bot.features.history import campaign_export, export, log
from bot.features.odds import odds
from bot.features.pacing import waiting
from bot.features.privacy import forgetting
from bot.referee.plugins import Work
from bot.referee.referee import Referee
from bot.store import tables
from rules import limits
from rules.options import given

Job = Callable[[], Awaitable[object]]
ROUNDS_ALLOWED = 3
# In milliseconds. Discord wants an answer in three seconds, and the dispatcher defers after one.
LONGEST_WAIT = 1000
_TICK = 0.001
_FOE = "Prefect 1"


class Brawl(Party):
    """A fight of any size in which everyone attacks and nobody is ever hurt."""

    players: list[int]

    async def open(self, cast: int, players: int) -> None:
        boss, ours, add = self.place.gm, cast // 2, partial(add_enemies, **ENEMIES)
        self.players = [Place(self.place.number * 1000 + seat).players[0] for seat in range(players)]
        await self.do(boss, partial(fights.start_by_command, options={}))
        for seat, player in enumerate(self.players):
            await self.do(player, partial(characters.create, name=f"Girl {seat + 1}", options=given(**GIRLS["Bunty"])))
            await self.do(player, fights.join)
        if ours > players:
            await self.do(boss, partial(add, name="Friend", count=ours - players, side="Girls"))
        await self.do(boss, partial(add, count=cast - ours))
        await self.do(boss, partial(gm.ruling, options={"rolls": "attack", "dice": -20}))
        await self.do(boss, partial(gm.ruling, options={"difficulty": 2, "rolls": "defence", "dice": 6}))
        await self.do(boss, fights.begin)

    async def play_round(self) -> float:
        """Returns the seconds that the referee took."""
        return sum([await self.do(player, attack_on(_FOE)) for player in self.players])


async def stored_in_a_round(path: Path, cast: int) -> int:
    """The bytes of the second round's records, when half of the cast are players who each give an order."""
    records = tables.records.c
    size = select(func.sum(sum(map(func.length, (records.events, records.told, records.reply, records.undo)))))
    async with referee_on(path) as referee:
        brawl, sizes = Brawl(referee, 0), []
        await brawl.open(cast, cast // 2)
        for _ in range(2):
            await brawl.play_round()
            async with referee.database.reading() as connection:
                sizes.append(await connection.scalar(size))
    return int(sizes[1] - sizes[0])


async def longest_hold(job: Job) -> float:
    """The longest that a task which wakes every millisecond is kept waiting, in seconds."""
    longest, last = 0.0, time.perf_counter()
    work = asyncio.ensure_future(job())
    while not work.done():
        await asyncio.wait([work], timeout=_TICK)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    work.result()
    return longest


async def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    try:
        await job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


async def _read(referee: Referee, place: Place, user: int, work: Work) -> None:
    reply = await referee.read(place.call(user), work)
    reply = await reply.later() if reply.later else reply
    if reply.refused:
        raise RuntimeError(f"The benchmark's command was refused: {reply.text}")


def _against_a_round(name: str, seconds: float, round_: float) -> Figure:
    target = Target(f"≤ {ROUNDS_ALLOWED} ×", seconds <= ROUNDS_ALLOWED * round_)
    return Figure(name, seconds * 1000, "ms", round_ * 1000, "a round", target)


async def _weigh(name: str, job: Job, round_: float) -> list[Figure]:
    hold = _against_a_round(f"{name}: longest hold", await longest_hold(job), round_)
    return [hold, Figure("… peak memory", await peak_megabytes(job), "MB")]


async def time_forgetting(name: str, referee: Referee, guild: int, member: int) -> list[Figure]:
    waits: list[float] = []

    async def keep_writing() -> None:
        while True:
            asked = time.perf_counter()
            async with referee.database.writing():
                waits.append(time.perf_counter() - asked)
            await asyncio.sleep(0.02)

    async def forget() -> None:
        if not await forgetting.forget(referee, [guild], member):
            raise RuntimeError("The benchmark's member was not found.")
        # So that a wait for the last transaction is counted too.
        await asyncio.sleep(0.05)

    writer, started = asyncio.create_task(keep_writing()), time.perf_counter()
    hold = await longest_hold(forget)
    took = time.perf_counter() - started
    writer.cancel()
    await asyncio.wait([writer])
    wait = max(waits) * 1000
    return [
        Figure(f"Forgetting {name}: time", took, "s"),
        Figure("… longest hold of the event loop", hold * 1000, "ms"),
        Figure("… longest wait of another writer", wait, "ms", target=at_most(LONGEST_WAIT, wait, "ms")),
    ]


async def _in_the_largest_fight(path: Path, cast: int, rounds: int) -> tuple[float, list[Figure]]:
    async with referee_on(path) as referee:
        brawl = Brawl(referee, 0)
        await brawl.open(cast, 1)
        round_ = median([await brawl.play_round() for _ in range(rounds)])
        boss, read = brawl.place.gm, partial(_read, referee, brawl.place)
        rewind = partial(brawl.do, boss, partial(go_back, character="Girl 1", round=1))
        undo = partial(brawl.do, boss, take_back)

        async def there_and_back() -> None:
            await rewind()
            await undo()

        figures = [_against_a_round(f"`/gm rewind` over {rounds} rounds of {cast}: time", await rewind(), round_)]
        await undo()
        jobs: dict[str, Job] = {
            "That rewind and its undo": there_and_back,
            "`/fight log`": partial(read, boss, log.show),
            **{
                f"`/fight export` as {kind}": partial(read, boss, partial(export.export, format=kind, secrets=True))
                for kind in ("html", "bbcode", "json")
            },
            "`/campaign export`": partial(read, boss, campaign_export.export),
        }
        for name, job in jobs.items():
            figures += await _weigh(name, job, round_)
        for _ in range(3):
            await brawl.do(boss, partial(gm.ruling, options={"dice": 20}))
        await brawl.do(boss, partial(gm.ruling, options={"rolls": "attack", "dice": 20}))
        chances = partial(read, brawl.players[0], partial(odds.ask, target=_FOE, options={}))
        figures += await _weigh("`/odds` with the largest pools", chances, round_)
        player = f"the player in {rounds} rounds of {cast}"
        return round_, figures + await time_forgetting(player, referee, brawl.place.guild, brawl.players[0])


async def _on_the_largest_server(folder: Path, count: int, round_: float) -> list[Figure]:
    path, place = folder / "server.db", Place(0)
    await crowd.fill(path, crowd.any_moments(await crowd.rehearse(folder, min(count, 5)), count))
    async with referee_on(path) as referee:
        async with referee.database.writing() as connection:
            for table in (tables.campaigns, tables.fights):
                await connection.execute(update(table).values(guild_id=place.guild))
            staff = f'{{"gms":[{place.gm}]}}'
            await connection.execute(update(tables.campaigns).values(staff=staff))
            await connection.execute(update(tables.records).values(user_id=place.gm))
        job = partial(_read, referee, place, place.gm, waiting.waiting)
        figures = await _weigh(f"`/waiting` for the GM of {count:,} fights", job, round_)
        author = f"the author of every command in {count:,} fights"
        return figures + await time_forgetting(author, referee, place.guild, place.gm)


async def measure(
    folder: Path, cast: int = limits.COMBATANTS, rounds: int = REACH, fights: int = 1000, few: int = 8
) -> list[Figure]:
    small, large = [await stored_in_a_round(folder / f"cast-{size}.db", size) / size for size in (few, cast)]
    linear = Target("≤ 1.25 ×", large <= 1.25 * small)
    stored = Figure(f"Stored a combatant a round, cast of {cast}", large, "bytes", small, f"cast of {few}", linear)
    round_, figures = await _in_the_largest_fight(folder / "largest.db", cast, rounds)
    return [stored, *figures, *await _on_the_largest_server(folder, fights, round_)]
