"""Forgetting a member who is all over a big server: how long it takes, and the longest that it holds up anyone else."""

import asyncio
import time
from pathlib import Path

from sqlalchemy import update

from benchmarks import crowd
from benchmarks.figures import Figure, at_most
from benchmarks.heavy import Brawl, longest_hold
from benchmarks.party import Place, referee_on
from bot.features.privacy import forgetting
from bot.referee.referee import Referee
from bot.store import tables
from rules import limits

# Discord wants an answer in three seconds, and the dispatcher defers after one.
LONGEST_WAIT = 1000


async def _forget(name: str, referee: Referee, guild: int, member: int) -> list[Figure]:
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


async def measure(folder: Path, cast: int = limits.COMBATANTS, rounds: int = 50, fights: int = 1000) -> list[Figure]:
    async with referee_on(folder / "largest.db") as referee:
        brawl = Brawl(referee, 0)
        await brawl.open(cast, 1)
        for _ in range(rounds):
            await brawl.play_round()
        name = f"the player in {rounds} rounds of {cast}"
        figures = await _forget(name, referee, brawl.place.guild, brawl.players[0])

    path, place = folder / "server.db", Place(0)
    await crowd.fill(path, crowd.any_moments(await crowd.rehearse(folder, min(fights, 5)), fights))
    async with referee_on(path) as referee:
        async with referee.database.writing() as connection:
            for table in (tables.campaigns, tables.fights):
                await connection.execute(update(table).values(guild_id=place.guild))
            await connection.execute(update(tables.campaigns).values(staff=f'{{"gms":[{place.gm}]}}'))
            await connection.execute(update(tables.records).values(user_id=place.gm))
        return figures + await _forget(
            f"the author of every command in {fights:,} fights", referee, place.guild, place.gm
        )
