"""Reads and writes a list of characters as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from bot.features.characters.files import cells
from bot.features.characters.files.records import NAME, NPC, VERSION, Faults, Headings, Reading, key_of, left_out
from bot.voice.markup import quoted
from rules import limits
from rules.names import listed, visible
from rules.refusal import Refused
from rules.ruleset import RuleSet
from rules.state import Sheet

_SEPARATORS = ",;\t|"
# How many filled rows may come before the headings and after them, and how many columns are looked at.
_PREAMBLE, _LONGEST, _WIDEST = 30, limits.CAST * 2, 500
_END = "\0"
_RULE = re.compile(r"[-=_:*–— ]*")
Row = tuple[int, list[str]]


def _rows(text: str, separator: str) -> list[Row]:
    """The rows that are not blank, with their numbers. If a quotation mark is left open, the last holds `_END`."""
    lines = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    found: list[Row] = []
    number = 0
    try:
        for number, row in enumerate(lines, 1):
            joined = "".join(row)
            if _END in joined or not _RULE.fullmatch(visible(joined)):
                found.append((number, row))
            if len(found) > _PREAMBLE + _LONGEST + 1:
                break
    except csv.Error:
        found.append((number + 1, ["", _END]))
    return found[:-1] if found[-1][1] == [_END] else found


def _table(text: str, headings: Headings) -> list[Row]:
    """The rows from the header on. The header is the row, under any separator, with Name and most known headings."""
    best: tuple[int, list[Row]] = 0, []
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        for index, (_, row) in enumerate(islice(rows, _PREAMBLE)):
            slots = [slot for cell in row[:_WIDEST] if (slot := headings.find(cell))]
            if len(slots) > best[0] and any(slot.column is NAME for slot in slots):
                best = len(slots), rows[index:]
    if not best[1]:
        raise Refused("I find no row of headings with Name in it. /character export format:csv gives a file to copy.")
    return best[1]


def read(text: str, game: RuleSet[Any, Any]) -> Reading:
    headings, reading, faults = Headings(game), Reading(), Faults()
    (top, header), *rows = _table(text, headings)
    with faults.at(f"Row {top}"):
        if len(header) > _WIDEST and "".join(header[_WIDEST:]).strip():
            raise Refused(f"There are over {_WIDEST} columns. Take out those that are not part of a sheet.")
        header = header[:_WIDEST]
        slots = headings.resolve(header)
    faults.check()
    if len(rows) > _LONGEST:
        raise Refused(f"That file has over {_LONGEST} rows, and a campaign holds {limits.CAST} characters at most.")
    named = next(index for index, slot in enumerate(slots) if slot and slot.column is NAME)
    has_version = any(slot and slot.column.key == "version" for slot in slots)
    unused, passed = [], []
    for number, row in rows:
        values = [cells.unescape_formula(cell.strip()) for cell in row] + [""] * (len(header) - len(row))
        filled = [index for index, value in enumerate(values) if value]
        if [key_of(cell) for cell in row[:_WIDEST]] == [key_of(cell) for cell in header]:
            continue
        if not has_version and (values[0].startswith("#") or key_of(values[named]) in ("total", "totals", "average")):
            passed.append(str(number))
            continue
        with faults.at(f"Row {number}", visible(values[named][: limits.NAME]).strip()):
            if _END in row[-1]:
                raise Refused("A quotation mark is opened and never closed. Close it, or take it out.")
            if filled[-1] >= len(header) or not header[filled[-1]].strip():
                raise Refused(
                    f"{quoted(values[filled[-1]])} is under no heading. "
                    "Give its column one, or put quotation marks round a value that has a separator in it."
                )
            if filled == [named] and sum(slot is not None for slot in slots) > 1:
                raise Refused("There is a name and nothing else. Fill in a skill, or take the row out.")
            unused += [header[i] or f"column {i + 1}" for i in filled if slots[i] is None]
            reading.entries.append(headings.entry(f"Row {number}", slots, header, values[: len(header)]))
    faults.check()
    if not reading.entries:
        raise Refused("There is nobody under the headings. Add a row for each character.")
    reading.notes += left_out(unused)
    if passed:
        reading.notes.append(f"I passed over row {listed(passed)}, as a comment or a total.")
    return reading


def write(sheets: Sequence[Sheet], game: RuleSet[Any, Any]) -> bytes:
    """The sheets as a CSV file. With no sheets, it has only the headings."""

    written = [game.layout.write(sheet) for sheet in sheets]
    # A bare id is a number to a spreadsheet, which rounds it.
    table: dict[str, list[Any]] = {
        "Name": [sheet.name for sheet in sheets],
        "Player": [f"<@{sheet.player}>" if sheet.player else NPC for sheet in sheets],
    }
    for column in game.layout.columns:
        values = [fields[column.key] for fields in written]
        if column.kind != "group":
            table[column.heading] = values
            continue
        for index in range(max([1, *map(len, values)])):
            for part in column.parts:
                heading = f"{part.heading} {index + 1}" if index else part.heading
                table[heading] = [things[index][part.key] if index < len(things) else None for things in values]
    table |= {"Game": [game.key] * len(sheets), "Version": [VERSION] * len(sheets)}
    out = io.StringIO()
    rows = ([cells.escape_formula(cells.write(value)) for value in row] for row in zip(*table.values(), strict=True))
    csv.writer(out).writerows([list(table), *rows])
    # Without the mark, Excel does not take it for UTF-8.
    return out.getvalue().encode("utf-8-sig")
