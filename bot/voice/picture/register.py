"""Lays out the whole picture, from the top down."""

from collections.abc import Mapping

from bot.voice.picture import body, sides, words
from bot.voice.picture.entry import write_entry
from bot.voice.picture.ground import draw_ground
from bot.voice.picture.lettering import Pen, fit
from bot.voice.picture.page import GOLD, INK, LEFT, NAVY, PAPER, PENCIL, RIGHT, SMALL, WIDTH, Page
from bot.voice.picture.portraits import monogram
from rules.view import Board

CROWD = 12


def lay_out(board: Board, portraits: Mapping[str, bytes] | None = None) -> Page:
    page = Page()
    _write_heading(page, board)
    if board.rows:
        _write_roll(page, board, portraits or {})
    else:
        page.write("Nobody has joined.", WIDTH // 2, page.y + 50, Pen(28), PENCIL, 0.5)
        page.y += 100
    page.band(page.y, page.y + 8, NAVY)
    page.y += 8
    return page


def _write_heading(page: Page, board: Board) -> None:
    pen = Pen(38, bold=True)
    page.y = 16
    for line in fit(board.title, pen, RIGHT - LEFT, lines=2):
        page.write(line, LEFT, page.y + 23, pen, PAPER)
        page.y += 46
    page.write(fit("  ·  ".join(words.progress(board)), SMALL, RIGHT - LEFT)[0], LEFT, page.y + 16, SMALL, "#f0d98c")
    page.y += 46
    page.band(0, page.y, NAVY)
    top, pen = page.y, Pen(30, bold=True)
    if news := words.news(board):
        for line in fit(news, pen, RIGHT - LEFT, lines=2):
            page.write(line, WIDTH // 2, page.y + 26, pen, INK, 0.5)
            page.y += 38
        page.y += 9
    page.y += 5
    page.band(top, page.y, GOLD)


def _write_roll(page: Page, board: Board, portraits: Mapping[str, bytes]) -> None:
    badges = sides.badges(board.rows)
    sides.write_key(page, board.rows, badges)
    page.band(page.y - 2, page.y, NAVY)
    for number, row in enumerate(board.rows, 1):
        # Monograms alone would only repeat the names.
        portrait = portraits.get(row.name) or monogram(row.name) if portraits else None
        write_entry(page, number, row, badges[row.side], portrait, crowded=len(board.rows) > CROWD)
    if any(level in words.DAMAGE for row in board.rows for level in (row.body or {}).values()):
        body.write_key(page)
    draw_ground(page, board.rows, badges)
