"""Whether a command slows down as fights grow many, or long.

Live fights are copies of 20 real ones, stopped at random moments, with their logs. The same 2,000 orders go
alternately to a database of 1,000 fights and one of 10,000.

For length, six fights are timed over rounds 190 to 210, taking turns with six over rounds 10 to 30 in another database.
Between rounds the GM heals the wounded, which is not timed. Both figures are means.
"""

import random
import time
from functools import partial
from pathlib import Path

from benchmarks import crowd
from benchmarks.figures import Figure, at_most
from benchmarks.party import Party, attack_on, referee_on
from bot.features.gm import gm
from rules.options import given

_UNHURT = given(wound="none", slaps=0, willpower=3)


def _compared(name: str, against: str, large: list[float], small: list[float]) -> Figure:
    ours, theirs = (1000 * sum(seconds) / len(seconds) for seconds in (large, small))
    return Figure(f"Time a command, {name}", ours, "ms", theirs, against, at_most(1.2, ours / theirs, "×"))


async def _many_fights(folder: Path, few: int, many: int, models: int) -> Figure:
    played = await crowd.rehearse(folder, models)
    copies = await crowd.fill(folder / "few.db", crowd.any_moments(played, few))
    await crowd.fill(folder / "many.db", crowd.any_moments(played, many))
    seconds: tuple[list[float], list[float]] = [], []
    async with referee_on(folder / "many.db") as large, referee_on(folder / "few.db") as small:
        for copy, order in crowd.in_turn(copies)[: 2 * few]:
            # The second finds the code warm, so they take turns to go first.
            for side in (0, 1) if copy.place.number % 2 else (1, 0):
                started = time.perf_counter()
                await copy.give((large, small)[side], order)
                seconds[side].append(time.perf_counter() - started)
    return _compared(f"{many:,} live fights", f"{few:,} fights", *seconds)


async def _play_round(party: Party, chance: random.Random) -> list[float]:
    """The seconds that each order took. The GM then mends the wounded, so that the fight never ends."""
    seconds, number = [], party.sight.board.round
    while party.sight.board.round == number:
        player, target = chance.choice(party.sight.awaited), party.sight.any_foe(chance)
        seconds.append(await party.do(player, attack_on(target)))
    for row in party.sight.board.rows:
        if row.severity or row.down or row.gone:
            mend = partial(gm.correct, character=row.name, gone=False, options=_UNHURT)
            await party.do(party.place.gm, mend)
    return seconds


async def _long_fights(folder: Path, early: int, late: int, pairs: int) -> Figure:
    seconds: tuple[list[float], list[float]] = [], []
    chance = random.Random(1)
    async with referee_on(folder / "late.db") as long, referee_on(folder / "early.db") as short:
        for number in range(pairs):
            parties = Party(long, number), Party(short, number)
            for party, middle in zip(parties, (late, early), strict=True):
                await party.begin(track_and_field=5)
                while party.sight.board.round < middle - early // 2:
                    await _play_round(party, chance)
            for _ in range(early + 1):
                for party, timed in zip(parties, seconds, strict=True):
                    timed += await _play_round(party, chance)
    return _compared(f"round {late}", f"round {early}", *seconds)


async def measure(
    folder: Path,
    few: int = 1000,
    many: int = 10_000,
    early: int = 20,
    late: int = 200,
    pairs: int = 6,
    models: int = 20,
) -> list[Figure]:
    return [await _many_fights(folder, few, many, models), await _long_fights(folder, early, late, pairs)]
