"""Parses and formats the value of one cell or JSON field."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from bot.voice.markup import quoted
from rules.columns import Column
from rules.names import fold, listed, visible
from rules.refusal import Refused

_YES = ("yes", "y", "true", "on", "1", "x", "✓", "✔", "☑", "✅", "ja", "oui", "si", "wahr", "vrai", "verdadero")
_NO = ("no", "n", "false", "off", "0", "none", "☐", "nein", "non", "falsch", "faux", "falso")
_NOTHING = re.compile(r"[-–—]*|n/a", re.IGNORECASE)
# "1.000" is a thousand in some countries, so exactly three decimals are not taken for a fraction.
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,](?!\d{3}$)\d{0,20})?(?:e[+-]?\d{1,2})?", re.IGNORECASE)
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LEVEL = re.compile(
    r'\s*(?:"((?:[^"]|"")+)"|([^;,\n]+?))(?:\s[-–—]\s|[\s:=(]+)([+-]?\d+(?:\.\d+)?)\)?\s*(?:[;,\n]+|\.?$)'
)
_LONGEST = 10_000
# A spreadsheet set to another separator starts a new cell after any of these.
_FORMULA = r"""(?=[\s"']{0,60}[=+\-@＝＋－＠])"""
_UNSAFE, _ESCAPED = re.compile(rf"(^|[;,|\t]){_FORMULA}"), re.compile(rf"(^|[;,|\t])'{_FORMULA}")


def escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return _UNSAFE.sub(r"\1'", cell)


def unescape_formula(cell: str) -> str:
    return _ESCAPED.sub(r"\1", cell) if len(cell) <= _LONGEST else cell


def read(column: Column, value: Any, heading: str) -> Any:
    """Parse a value as the column's kind. Returns None for a blank."""
    if isinstance(value, str):
        if len(value) > _LONGEST:
            raise Refused(f"{heading} is far too long. Shorten it.")
        value = COLOUR.sub("", value).strip()
        if not value or (column.kind != "text" and _NOTHING.fullmatch(value)):
            return None
    if value is None:
        return None
    if column.kind == "levels":
        return _levels(column, value, heading)
    if isinstance(value, list | dict) or (column.kind == "text" and isinstance(value, bool)):
        raise Refused(f"{heading} must be one plain value, not {quoted(value)}.")
    if column.kind == "text":
        return str(value)
    typed = unicodedata.normalize("NFKC", visible(str(value)))
    word, whole = fold(typed).rstrip(".\ufe0f"), _whole(typed)
    if column.kind == "flag":
        word = word if whole is None else str(whole)
        if word not in (*_YES, *_NO):
            raise Refused(f"{heading} must be yes or no, not {quoted(value)}.")
        return word in _YES
    if (meant := next((meant for known, meant in column.words.items() if fold(known) == word), None)) is not None:
        return meant
    if column.kind == "word":
        words = listed(dict.fromkeys(map(str, column.words.values())), "or")
        raise Refused(f"{heading} must be {words}, not {quoted(value)}.")
    if whole is None:
        shortest = {meant: known for known, meant in sorted(column.words.items(), key=lambda one: -len(one[0]))}
        words = f", or {listed((shortest[meant] for meant in sorted(shortest)), 'or')}" if shortest else ""
        raise Refused(f"{heading} must be a whole number{words}, not {quoted(value)}.")
    if not column.low <= whole <= column.high:
        limit = f"less than {column.low}" if whole < column.low else f"more than {column.high}"
        raise Refused(f"{heading} is never {limit}, and here it is {quoted(value)}.")
    return whole


def is_flag(value: str) -> bool:
    return fold(value) in (*_YES, *_NO) or bool(_NOTHING.fullmatch(value) or _NUMBER.fullmatch(value))


def _whole(typed: str) -> int | None:
    if not _NUMBER.fullmatch(typed):
        return None
    number = Decimal(typed.replace(",", "."))
    return int(number) if number == int(number) else None


def _levels(column: Column, value: Any, heading: str) -> dict[str, int]:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)[:_LONGEST]
    pairs = list(value.items()) if isinstance(value, dict) else _pairs(str(value), heading)
    levels: dict[str, int] = {}
    for name, level in pairs:
        add_level(levels, column, name, level)
    return levels


def _pairs(text: str, heading: str) -> list[tuple[str, Any]]:
    pairs: list[tuple[str, Any]] = []
    rest = "" if fold(text) == "none" else re.sub(r"[^\S\n]+", " ", text)
    while rest.strip():
        if (found := _LEVEL.match(rest[:200])) is None:
            raise Refused(f"{heading} takes names with levels, as in “Climbing 3; Lying 2”, not {quoted(rest)}.")
        pairs.append((found[1].replace('""', '"') if found[1] else found[2], found[3]))
        rest = rest[found.end() :]
    return pairs


def add_level(levels: dict[str, int], column: Column, name: str, value: Any) -> None:
    if (level := read(Column("", "", "number", high=column.high), value, quoted(name))) is None:
        return
    if len(levels) >= 100:
        raise Refused(f"{column.heading} has far too many names. Leave some out.")
    if fold(name) in map(fold, levels):
        raise Refused(f"{quoted(name)} is there twice. Give it once.")
    levels[name] = level


def write(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return "; ".join(f"{_quoted(name)} {level}" for name, level in value.items())
    return "" if value is None else str(value)


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""')) if re.search(r'[;,"]|[-–—:=(]$', name) else name
