"""One combatant's entry in the register."""

from typing import NamedTuple

from bot.voice.picture.body import CHART_HEIGHT, CHART_WIDTH, draw_chart
from bot.voice.picture.lettering import Pen, fit, width
from bot.voice.picture.page import (
    AMBER,
    HIGHLIGHT,
    INK,
    MARGIN,
    NAVY,
    PENCIL,
    RED,
    RIGHT,
    RULE,
    SHADE,
    SMALL,
    SMALL_BOLD,
    WHITE,
    Page,
)
from bot.voice.picture.portraits import disc
from bot.voice.picture.shapes import shape
from bot.voice.picture.sides import BADGE, Badge
from bot.voice.picture.words import feet, standing
from rules.view import Row

_MARGIN_X = 66
_NAME_X = _MARGIN_X + 12 + BADGE + 12
_GAUGE_WIDTH, _MOST_PIPS = 130, 20
_STAMP = Pen(22, bold=True)
_LINE = 32


class Note(NamedTuple):
    text: str
    pen: Pen
    colour: str
    stamp: bool = False


def write_entry(page: Page, number: int, row: Row, badge: Badge, portrait: bytes | None, *, crowded: bool) -> None:
    """Draw one combatant. In a crowded register the type is smaller, and the notes start on the name's own line."""
    top, out = page.y, row.down or row.gone
    pen, padding = (Pen(26, bold=True), 6) if crowded else (Pen(31, bold=True), 13)
    first = middle = top + padding + _LINE // 2
    right, bottom = RIGHT, top
    if row.body is not None:
        draw_chart(page, row.body, right - CHART_WIDTH, top + 7)
        right, bottom = right - CHART_WIDTH - 14, top + CHART_HEIGHT + 16
    if row.gauges:
        right, gauge_bottom = _write_gauge(page, *next(iter(row.gauges.items())), right, first)
        bottom = max(bottom, gauge_bottom + padding)

    left = _NAME_X
    if portrait:
        size = 40 if crowded else 72
        page.put(disc(portrait, size), left, top + (3 if crowded else 9))
        left, bottom = left + size + 12, max(bottom, top + size + (8 if crowded else 20))

    x = left
    for at, line in enumerate(fit(row.name, pen, right - left, lines=2)):
        middle = first + at * (pen.size + 4)
        x = page.write(line, left, middle, pen, PENCIL if out else INK)
    if notes := _notes(row):
        x, middle = (x + 14, middle) if crowded else (left, middle + _LINE + 4)
        middle = _write_notes(page, notes, x, middle, left, right)
    page.y = max(bottom, middle + _LINE // 2 + padding + 2)

    if row.awaited or out:
        page.band(top, page.y, HIGHLIGHT if row.awaited else SHADE)
    if row.awaited:
        page.put(shape("arrow", 16, 24), 4, first - 12, NAVY)
    page.write(str(number), _MARGIN_X - 8, first, SMALL_BOLD if row.awaited else SMALL, INK, 1)
    badge.pin(page, _MARGIN_X + 12, first, out=out)
    page.band(page.y - 2, page.y, RULE)
    page.fill((_MARGIN_X, top, _MARGIN_X + 2, page.y), MARGIN)


def _notes(row: Row) -> list[Note]:
    notes = [Note("AWAITED", _STAMP, NAVY, stamp=True)] if row.awaited else []
    if state := standing(row):
        notes.append(Note(state.upper(), _STAMP, PENCIL if row.gone else RED, stamp=True))
    notes += [Note(wound, SMALL_BOLD, RED if row.severity > 1 else AMBER) for wound in row.wounds]
    notes += [Note(mark, SMALL, INK) for mark in row.marks]
    notes += [Note(f"{label} {amount}", SMALL_BOLD, NAVY) for label, amount in list(row.gauges.items())[1:]]
    if row.position is not None and not row.gone:
        notes.append(Note(f"at {feet(row.position)} ft", SMALL, PENCIL))
    return notes


def _write_notes(page: Page, notes: list[Note], x: int, middle: int, left: int, right: int) -> int:
    """Write the notes, and return the y of the middle of their last line."""
    after_words = False
    for note in notes:
        for text in fit(note.text, note.pen, right - left, lines=2):
            needed = width(text, note.pen) + (16 if note.stamp or after_words else 0)
            if x > left and x + needed > right:
                x, middle, after_words = left, middle + _LINE, False
            if note.stamp:
                page.put(shape("label", needed, 28), x, middle - 14, note.colour)
                x = page.write(text, x + 8, middle, note.pen, WHITE) + 18
                continue
            if after_words:
                page.put(shape("disc", 4, 4), x + 6, middle, PENCIL)
                x += 16
            x, after_words = page.write(text, x, middle, note.pen, note.colour), True
    return middle


def _write_gauge(page: Page, label: str, amount: int, right: int, middle: int) -> tuple[int, int]:
    """Draw a gauge as a number over pips in fives. Returns its left edge and its bottom."""
    [text] = fit(f"{label} {amount}", Pen(26, bold=True), _GAUGE_WIDTH)
    page.write(text, right, middle, Pen(26, bold=True), NAVY, 1)
    pips = amount if 0 < amount <= _MOST_PIPS else 0
    across = min(pips, 10) * 13 + (5 if pips > 5 else 0) - 2
    for pip in range(pips):
        tier, column = divmod(pip, 10)
        page.put(shape("disc", 11, 11), right - across + column * 13 + column // 5 * 5, middle + 18 + tier * 14, NAVY)
    return right - max(across, width(text, Pen(26, bold=True))) - 14, middle + 18 + (pips + 9) // 10 * 14
