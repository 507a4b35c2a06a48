"""The board as a page of the school register."""

from threading import Lock

from bot.voice.picture.words import alt_text
from rules.view import Board

__all__ = ["alt_text", "draw"]

# FreeType's faces cannot be shared between threads, and one page at a time bounds the memory.
_drawing = Lock()


def draw(board: Board) -> bytes:
    """A PNG. Safe in any thread; Pillow and the fonts are loaded by the first call."""
    with _drawing:
        from bot.voice.picture.register import lay_out

        return lay_out(board).png()
