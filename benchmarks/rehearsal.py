"""How long `/fight fair` takes, and what it costs everybody else.

The real process runs against the stand-in for Discord. A rehearsal of 4 against 4 is timed. Then `/roll` is timed every
0.1 s, first with nothing else going on and then during two rehearsals of 50 against 50 on other servers. Each part is
done three times. Rehearsals run at low priority, so the machine must be otherwise idle.
"""

import asyncio
import re
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.figures import Figure, percentile
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

PATIENCE = 120
TURNS = 3
GAP = 0.1
QUIET_COMMANDS = 60


class School:
    def __init__(self, discord: Any, name: str) -> None:
        self._discord, self._gm = discord, discord.add_user(name, manager=True)
        self._channel = discord.add_channel(discord.add_guild(name))

    async def say(self, line: str, wanted: str = "") -> str:
        reply = await self._discord.slash(self._gm, self._channel, line).reply(PATIENCE)
        if wanted not in reply.text:
            raise RuntimeError(f"The benchmark's command was not done: {reply.text}")
        return str(reply.text)

    async def set_up(self, each_side: int) -> None:
        await self.say("/fight start")
        for name in ("Prefect", "Lout"):
            await self.say(f"/npc add name:{name} side:{name}s team-sports:2 weapon:large count:{each_side}", "Added")

    async def timed(self, line: str, wanted: str) -> float:
        started = time.monotonic()
        await self.say(line, wanted)
        return time.monotonic() - started

    async def roll(self) -> float:
        await asyncio.sleep(GAP)
        return 1000 * await self.timed("/roll skill:biology", "Rolled")


async def measure(folder: Path) -> list[Figure]:
    async with StandIn() as discord:
        players, small, *large = (School(discord, name) for name in ("players", "small", "large", "larger"))
        env = {"DISCORD_TOKEN": discord.token, "HEADMISTRESS_DATABASE_URL": folder / "bench.db"}
        async with BotProcess(discord, "run", cwd=folder, env=env | {"HEADMISTRESS_FLOOD_LIMIT": 1000}) as bot:
            await bot.ready()
            await players.say("/fight start")
            await players.say("/character create name:Morag")
            await small.set_up(4)
            for school in large:
                await school.set_up(50)
            took = median([await small.timed("/fight fair", "1,000 times") for _ in range(TURNS)])
            quiet, busy, counts = [], [], []
            # By turns, so that both see the same machine.
            for _ in range(TURNS):
                quiet += [await players.roll() for _ in range(QUIET_COMMANDS)]
                rehearsals = [asyncio.create_task(school.say("/fight fair", "I played it")) for school in large]
                while not any(rehearsal.done() for rehearsal in rehearsals):
                    busy.append(await players.roll())
                counts += [int(re.findall(r"played it (\d*)", await said)[0] or 1) for said in rehearsals]
    during = "/roll during two rehearsals"
    return [
        Figure("/fight fair, 4 against 4", took, "s"),
        Figure("Fights played in the time allowed, 50 against 50", median(counts)),
        Figure(f"{during}, median", median(busy), "ms", median(quiet), "none running"),
        Figure(f"{during}, 95th percentile", percentile(busy, 0.95), "ms", percentile(quiet, 0.95), "none running"),
    ]
