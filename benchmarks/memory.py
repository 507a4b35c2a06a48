"""The real process's peak resident memory, pictures included, with many live fights and with few.

The 10,000 fights are in 2,000 servers of five channels each, and 2,000 of them get an order, 20 at a time. discord.py
keeps every server's channels and roles, so larger servers cost more. The fights themselves stay in the database.
"""

from pathlib import Path

from benchmarks import crowd
from benchmarks.figures import Figure, at_most
from benchmarks.served import served

AT_ONCE = 20


async def _peak(path: Path, moments: list[crowd.Moment], commands: int) -> float:
    copies = await crowd.fill(path, moments)
    async with served(path, copies) as bot:
        for start in range(0, commands, AT_ONCE):
            await bot.at_once(copies[start : min(start + AT_ONCE, commands)])
        await bot.delivered()
        if not bot.pictures:
            raise RuntimeError("No picture was drawn, so the figure would leave out Pillow and the fonts.")
        return bot.peak_megabytes


async def measure(
    folder: Path, few: int = 100, many: int = 10_000, commands: int = 2000, models: int = 20
) -> list[Figure]:
    played = await crowd.rehearse(folder, models)
    small = await _peak(folder / "few.db", crowd.any_moments(played, few), few)
    large = await _peak(folder / "many.db", crowd.any_moments(played, many), commands)
    return [
        Figure(f"Peak memory, {many:,} live fights", large, "MB", small, f"{few} fights", at_most(160, large, "MB"))
    ]
