"""A stand-in for the board's picture, which costs next to nothing to draw."""

import hashlib
import io

from PIL import Image, PngImagePlugin


class BlankPage:
    """One pixel, with a digest of what it should show, so that two pictures are equal only if their boards are."""

    def __init__(self, board, portraits=None):
        self._digest = hashlib.sha256(repr((board, portraits or {})).encode()).hexdigest()

    def png(self):
        file, notes = io.BytesIO(), PngImagePlugin.PngInfo()
        notes.add_text("board", self._digest)
        Image.new("1", (1, 1)).save(file, "PNG", pnginfo=notes)
        return file.getvalue()
