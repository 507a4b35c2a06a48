"""Odds as tables narrow enough for a phone."""

from fractions import Fraction

from bot.voice.markup import bold, plain, small
from rules.odds_types import Chart, Odds


def percent(chance: Fraction, *, certain: bool = True) -> str:
    """A chance in per cent, to one decimal. Only the impossible shows as 0.0, and only the certain as 100.0."""
    tenths = int(chance * 1000 + Fraction(1, 2))
    if tenths in (0, 1000) and not (certain and chance in (0, 1)):
        return ">99.9" if tenths else "<0.1"
    return f"{tenths // 10}.{tenths % 10}"


def _table(chart: Chart) -> str:
    columns = list(next(iter(chart.rows.values())))
    lines = [[chart.corner, *columns]]
    lines += [[label, *(percent(row[column]) for column in columns)] for label, row in chart.rows.items()]
    first = max(len(line[0]) for line in lines)
    cell = max(5, *(len(column) for column in columns))
    return "\n".join(" ".join([label.ljust(first), *(text.rjust(cell) for text in rest)]) for label, *rest in lines)


def report(odds: Odds) -> str:
    charts = [f"{plain(chart.heading)}\n```\n{_table(chart)}\n```" for chart in odds.charts]
    notes = small("\n".join(map(plain, ["Exact chances in %, as things stand.", *odds.notes])))
    return "\n".join([bold(odds.title), *charts, notes])
