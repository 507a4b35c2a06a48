"""How soon commands are answered when many arrive at once.

The real process is sent 500 orders in the same instant, each in a different fight, seven times over. A first answer
may be a defer; "confirmed" means the receipt that follows the commit. The slowest answer and the percentiles are over
all 3,500, and the other figures are those of the median burst.

The baseline is 500 bare transactions begun at once, just before each burst. It makes no requests, whereas the bot makes
two for most commands.
"""

import asyncio
import time
from collections.abc import Awaitable, Iterable
from pathlib import Path
from statistics import median

from benchmarks import baseline, crowd
from benchmarks.figures import Figure, at_most, percentile
from benchmarks.party import referee_on
from benchmarks.served import served


async def _timed(work: Iterable[Awaitable[None]]) -> float:
    started = time.perf_counter()
    await asyncio.gather(*work)
    return time.perf_counter() - started


async def measure(folder: Path, commands: int = 500, bursts: int = 7, models: int = 20) -> list[Figure]:
    moments = crowd.any_moments(await crowd.rehearse(folder, models), commands * bursts)
    copies = await crowd.fill(folder / "served.db", moments)
    await crowd.fill(folder / "bot.db", moments)
    answers, bare_times, alone, drained = [], [], [], []
    async with (
        referee_on(folder / "bot.db") as referee,
        baseline.bare(folder / "bare.db", await baseline.settings_of(referee.database)) as bare,
        served(folder / "served.db", copies) as bot,
    ):
        for start in range(0, len(copies), commands):
            these = copies[start : start + commands]
            alone.append(await _timed(copy.give(referee, copy.to_come[0]) for copy in these))
            bare_times.append(await _timed(map(bare.transact, range(commands))))
            started = time.monotonic()
            answers.append(await bot.at_once(these))
            drained.append(await bot.delivered() - started)
    first = [answer.first for burst in answers for answer in burst]
    confirmed = [answer.confirmed for burst in answers for answer in burst]
    last, bare_time = median(max(answer.confirmed for answer in burst) for burst in answers), median(bare_times)
    name, against = f"{commands} at once", f"{commands} bare transactions"
    return [
        Figure(f"{name}: slowest first answer", max(first), "s", target=at_most(3, max(first), "s")),
        Figure(f"{name}: first answer, p50", percentile(first, 0.5), "s"),
        Figure(f"{name}: first answer, p99", percentile(first, 0.99), "s"),
        Figure(f"{name}: last confirmed", last, "s", bare_time, against),
        Figure(f"{name}: confirmed, p50", percentile(confirmed, 0.5), "s"),
        Figure(f"{name}: confirmed, p99", percentile(confirmed, 0.99), "s"),
        Figure(f"{name}: last committed, by the referee alone", median(alone), "s", bare_time, against),
        Figure(f"{name}: last post and picture delivered", median(drained), "s"),
    ]
