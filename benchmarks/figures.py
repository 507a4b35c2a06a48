"""What a benchmark reports, and the table that it is printed in."""

import math
import os
import platform
import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path


@dataclass(frozen=True)
class Target:
    words: str
    met: bool


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    baseline: float | None = None
    baseline_is: str = ""
    target: Target | None = None

    @property
    def row(self) -> str:
        beside = ratio = target = verdict = ""
        if self.baseline:
            beside = f"{_amount(self.baseline, self.unit)} ({self.baseline_is})"
            ratio = f"{self.value / self.baseline:.2f}"
        if self.target:
            target, verdict = self.target.words, "yes" if self.target.met else "**no**"
        return f"| {' | '.join((self.name, _amount(self.value, self.unit), beside, ratio, target, verdict))} |"


def _amount(value: float, unit: str) -> str:
    places = 0 if value >= 100 or value == int(value) else 1 if value >= 10 else 2
    return f"{value:,.{places}f} {unit}".strip()


def at_most(limit: float, value: float, unit: str = "") -> Target:
    return Target(f"≤ {limit:g} {unit}".strip(), value <= limit)


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * share) - 1]


HEADING = "| Figure | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"


def rows(figures: Iterable[Figure]) -> str:
    return "\n".join(figure.row for figure in figures)


def hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB; {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, SQLAlchemy {version('sqlalchemy')}, "
        f"discord.py {version('discord.py')}."
    )
