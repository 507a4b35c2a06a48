"""The board as a page of the school register."""

from collections.abc import Mapping
from functools import lru_cache
from threading import Lock

from bot.voice.picture.words import alt_text
from rules.view import Board

__all__ = ["alt_text", "draw", "monogram", "small_copy"]

# FreeType's faces cannot be shared between threads, and one page at a time bounds the memory.
_drawing = Lock()


def draw(board: Board, portraits: Mapping[str, bytes] | None = None) -> bytes:
    """A PNG, with `portraits` by name. Safe in any thread; Pillow and the fonts are loaded by the first call."""
    with _drawing:
        from bot.voice.picture.register import lay_out

        return lay_out(board, portraits).png()


@lru_cache(maxsize=256)
def monogram(name: str) -> bytes:
    """A PNG, for a character with no portrait."""
    with _drawing:
        from bot.voice.picture import portraits

        return portraits.monogram(name)


def small_copy(upload: bytes) -> bytes:
    """The PNG that is kept of an uploaded portrait. What is not a picture, or is too large, is refused."""
    with _drawing:
        from bot.voice.picture import portraits

        return portraits.small_copy(upload)
