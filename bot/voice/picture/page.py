"""A canvas that grows downwards. Drawing is put off until its final height is known."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image

from bot.voice.picture.lettering import Pen, strokes, width

# Twice the width at which a phone shows it, so 22 px is the smallest type that carries a fact.
WIDTH = 720
LEFT, RIGHT = 20, WIDTH - 20

PAPER, SHADE, HIGHLIGHT, WHITE = "#fbf6e9", "#ebe5d5", "#ffe9a3", "#ffffff"
INK, PENCIL, RED, AMBER = "#1b2440", "#565a66", "#a3161c", "#854600"
NAVY, GOLD, RULE, MARGIN = "#1c2a52", "#d9a927", "#b7c6dc", "#d98a88"

SMALL, SMALL_BOLD = Pen(24), Pen(24, bold=True)

Box = tuple[int, int, int, int]


class Written(NamedTuple):
    text: str
    x: int
    middle: int
    pen: Pen
    colour: str


class Page:
    def __init__(self) -> None:
        self.y = 0
        self.written: list[Written] = []
        self._grounds: list[tuple[Box, str]] = []
        self._shapes: list[tuple[Image.Image, int, int, str]] = []

    def fill(self, box: Box, colour: str) -> None:
        """Fill a rectangle. Fills go beneath shapes, and shapes beneath text, whatever the order of the calls."""
        self._grounds.append((box, colour))

    def band(self, top: int, bottom: int, colour: str) -> None:
        self.fill((0, top, WIDTH, bottom), colour)

    def put(self, shape: Image.Image, x: int, y: int, colour: str = INK) -> None:
        """Paste a mask in the given colour, or an RGBA image as it is."""
        self._shapes.append((shape, x, y, colour))

    def write(self, text: str, x: int, middle: int, pen: Pen, colour: str = INK, align: float = 0) -> int:
        """Write text, and return the x at which it ends. `align` is 0.5 to centre it on x, and 1 to end it there."""
        x -= round(width(text, pen) * align)
        self.written.append(Written(text, x, middle, pen, colour))
        return x + width(text, pen)

    def png(self) -> bytes:
        image = Image.new("RGB", (WIDTH, self.y), PAPER)
        for box, colour in self._grounds:
            image.paste(colour, box)
        for shape, x, y, colour in self._shapes:
            _paste(image, shape, x, y, colour)
        for text, x, middle, pen, colour in self.written:
            for stroke in strokes(text, pen):
                _paste(image, stroke.image, x + stroke.x, middle + pen.size // 3 + stroke.y, colour)
        file = BytesIO()
        image.save(file, "PNG", compress_level=1)
        return file.getvalue()


def _paste(image: Image.Image, shape: Image.Image, x: int, y: int, colour: str) -> None:
    image.paste(shape if shape.mode == "RGBA" else colour, (x, y), shape)
