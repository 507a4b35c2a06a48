"""Commands a second, beside the bare transaction."""

import asyncio
import time
from pathlib import Path

from benchmarks import baseline, crowd
from benchmarks.figures import Figure, Target
from benchmarks.party import referee_on
from benchmarks.served import served

# The three take turns in blocks of this many, so that noise falls on all alike.
BLOCK = 20


async def measure(folder: Path, fights: int = 200, delivered: int = 40, models: int = 20) -> list[Figure]:
    played = await crowd.rehearse(folder, models)
    orders = crowd.in_turn(await crowd.fill(folder / "bot.db", crowd.openings(played, fights)))
    async with referee_on(folder / "bot.db") as referee:
        settings = await baseline.settings_of(referee.database)
        async with baseline.bare(folder / "bare.db", settings) as bare:
            with baseline.raw(folder / "raw.db", settings) as raw:
                seconds = [0.0, 0.0, 0.0]
                for start in range(0, len(orders), BLOCK):
                    block = range(start, min(start + BLOCK, len(orders)))
                    marks = [time.perf_counter()]
                    for copy, order in orders[block.start : block.stop]:
                        await copy.give(referee, order)
                    marks.append(time.perf_counter())
                    for number in block:
                        await bare.transact(number)
                    marks.append(time.perf_counter())
                    for number in block:
                        raw.transact(number)
                    marks.append(time.perf_counter())
                    seconds = [so_far + marks[n + 1] - marks[n] for n, so_far in enumerate(seconds)]
    ours, bare_rate, raw_rate = (len(orders) / each for each in seconds)
    whole, requests = await _with_delivery(folder / "served.db", crowd.openings(played, delivered))
    return [
        Figure("Commands a second", ours, "", bare_rate, "bare SQLAlchemy", Target("≥ 0.5 ×", ours >= bare_rate / 2)),
        Figure("Commands a second, against raw `sqlite3`", ours, "", raw_rate, "raw `sqlite3`"),
        Figure("Commands a second, with replies, posts and pictures", whole, "", bare_rate, "bare SQLAlchemy"),
        Figure("Requests a command in that run, where haste saves edits", requests),
    ]


async def _with_delivery(path: Path, moments: list[crowd.Moment]) -> tuple[float, float]:
    """Commands a second, and rate-limited requests a command."""
    copies = await crowd.fill(path, moments)
    commands = sum(len(copy.to_come) for copy in copies)
    async with served(path, copies) as bot:
        started, earlier = time.monotonic(), bot.rate_limited
        await asyncio.gather(*map(bot.play_out, copies))
        return commands / (await bot.delivered() - started), (bot.rate_limited - earlier) / commands
