"""Asking the rules for odds."""

from rules.odds_types import Question
from rules.options import given


def odds(table, who, other=None, matter=None, *, gm=True, **options):
    question = Question(table[who].id, table[other].id if other else None, matter, given(**options), gm)
    return table.game.odds(table.scene, question)


def shares(die):
    """An icepool die's outcomes as fractions."""
    return {outcome: die.probability(outcome) for outcome in die.outcomes() if die.quantity(outcome)}


def possible(spread, but=()):
    return {name: chance for name, chance in spread.items() if chance and name not in but}


def column(chart, name):
    return possible({label: row[name] for label, row in chart.rows.items()})
