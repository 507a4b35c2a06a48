"""Ordinary dice as people write them, such as 2d6+3, d% or 4d6kh3."""

import re
from typing import NamedTuple

from rules import limits
from rules.dice import MOST_SIDES
from rules.names import visible
from rules.refusal import Refused

MOST_TERMS = 10
MOST_ADDED = 10_000
_LONGEST = 100
_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+|%)(?:k([hl]?)([0-9]*))?|([0-9]+))")
_EXAMPLE = "Write them as 2d6+3, d20, 1d8+1d4-1 or 4d6kh3, which keeps the highest 3."


class Term(NamedTuple):
    dice: int
    sides: int
    subtracted: bool = False
    # How many of the highest dice count, or if negative of the lowest. With 0, all do.
    keep: int = 0


class Formula(NamedTuple):
    terms: list[Term]
    added: int


def _tidied(typed: str) -> str:
    text = re.sub(r"\s*([+\-dk%])\s*", r"\1", visible(typed).lower().replace("−", "-"))
    return text if text.startswith(("+", "-")) else f"+{text}"


def is_dice(typed: str) -> bool:
    text = _tidied(typed)
    return len(text) <= _LONGEST and "d" in text and not _TERM.sub("", text)


def parse(typed: str) -> Formula:
    if not is_dice(typed):
        raise Refused(f"I cannot read “{visible(typed)[:40]}” as dice. {_EXAMPLE}")
    terms, added = [], 0
    for found in _TERM.finditer(_tidied(typed)):
        sign, count, sides, which, kept, constant = found.groups()
        if constant:
            added += int(sign + constant)
            continue
        term = Term(int(count or 1), 100 if sides == "%" else int(sides), sign == "-")
        if not 2 <= term.sides <= MOST_SIDES:
            raise Refused(f"A die has from 2 to {MOST_SIDES} sides.")
        if which is not None:
            if not 1 <= (keep := int(kept or 1)) <= term.dice:
                raise Refused(f"Keep at least one die, and no more than are rolled. {_EXAMPLE}")
            term = term._replace(keep=-keep if which == "l" else keep)
        terms.append(term)
    if not all(term.dice for term in terms) or sum(term.dice for term in terms) > limits.DICE:
        raise Refused(f"I roll from 1 to {limits.DICE} dice at a time.")
    if len(terms) > MOST_TERMS:
        raise Refused(f"I add up {MOST_TERMS} lots of dice at most.")
    return plus(Formula(terms, 0), added)


def plus(formula: Formula, more: int) -> Formula:
    if abs(formula.added + more) > MOST_ADDED:
        raise Refused(f"{MOST_ADDED:,} is the most that I add to dice, or take from them.")
    return Formula(formula.terms, formula.added + more)
