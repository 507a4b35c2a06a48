"""Commands a second, beside a bare transaction.

The bot's side is every order of 200 brisk fights, one at a time: rules, narration, undo record, outbox and commit.
The bare transaction (see `baseline.py`) is run through SQLAlchemy and in raw `sqlite3`. All three take turns in blocks
of 20.

For the figure with replies, posts and pictures, 40 fights are played at once through the real process, each order as
soon as the last is confirmed. The time runs until the last board is edited. The stand-in for Discord runs on the same
machine.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks import baseline, crowd
from benchmarks.figures import Figure
from benchmarks.party import referee_on
from benchmarks.served import served

BLOCK = 20


async def _rates(count: int, *runners: Callable[[int], Awaitable[None]]) -> list[float]:
    """They take turns, a block at a time, so that noise falls on all alike."""
    seconds = [0.0] * len(runners)
    for start in range(0, count, BLOCK):
        for place, run in enumerate(runners):
            started = time.perf_counter()
            for number in range(start, min(start + BLOCK, count)):
                await run(number)
            seconds[place] += time.perf_counter() - started
    return [count / each for each in seconds]


async def measure(folder: Path, fights: int = 200, delivered: int = 40, models: int = 20) -> list[Figure]:
    played = await crowd.rehearse(folder, models)
    orders = crowd.in_turn(await crowd.fill(folder / "bot.db", crowd.openings(played, fights)))
    async with referee_on(folder / "bot.db") as referee:

        async def give(number: int) -> None:
            copy, order = orders[number]
            await copy.give(referee, order)

        settings = await baseline.settings_of(referee.database)
        async with (
            baseline.bare(folder / "bare.db", settings) as one,
            baseline.raw(folder / "raw.db", settings) as two,
        ):
            ours, bare, raw = await _rates(len(orders), give, one.transact, two.transact)
    whole, requests = await _with_delivery(folder / "served.db", crowd.openings(played, delivered))
    return [
        Figure("Commands a second", ours, "", bare, "bare SQLAlchemy"),
        Figure("… against the same in raw `sqlite3`", ours, "", raw, "raw `sqlite3`"),
        Figure("Commands a second, with replies, posts and pictures", whole, "", bare, "bare SQLAlchemy"),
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
