"""Each side's badge. Sides differ in letter, shape and colour, so that nobody has to rely on one of these."""

from string import ascii_uppercase
from typing import NamedTuple

from bot.voice.picture.lettering import Pen, fit, width
from bot.voice.picture.page import INK, LEFT, PENCIL, RIGHT, SMALL, SMALL_BOLD, WHITE, Page
from bot.voice.picture.shapes import shape
from rules.view import Row

BADGE = 36
_SHAPES = ("shield", "disc", "square", "hexagon", "house", "pennant")
_COLOURS = ("#1f4690", "#8f1d3c", "#1d6a45", "#8a4b00", "#5d3391", "#0c6672", "#44474f")


class Badge(NamedTuple):
    letter: str
    shape: str
    colour: str

    def pin(self, page: Page, x: int, middle: int, *, text: str = "", size: int = BADGE, out: bool = False) -> None:
        """Draw the badge. It is hollow for somebody who is out of the fight."""
        page.put(shape(self.shape, size, size, 2 if out else 0), x, middle - size // 2, self.colour)
        text = text or self.letter
        pens = [Pen(points, bold=True) for points in (24, 22, 19, 16)]
        pen = next((pen for pen in pens if width(text, pen) <= size - 8), pens[-1])
        page.write(text, x + size // 2, middle, pen, self.colour if out else WHITE, 0.5)


def badges(rows: list[Row]) -> dict[str, Badge]:
    """A badge for each side: the players' first, then by name, so that a new order of turns changes none."""
    played = {row.side for row in rows if row.player is not None}
    sides = sorted({row.side for row in rows}, key=lambda side: (side not in played, side))
    letters = [side.upper().removeprefix("THE ")[:1] for side in sides]
    if len(set(letters) & set(ascii_uppercase)) < len(sides):
        letters = [["", *ascii_uppercase][n // 26 % 27] + ascii_uppercase[n % 26] for n in range(len(sides))]
    return {
        side: Badge(letters[n], _SHAPES[n % len(_SHAPES)], _COLOURS[n % len(_COLOURS)]) for n, side in enumerate(sides)
    }


def write_key(page: Page, rows: list[Row], sides: dict[str, Badge]) -> None:
    x, middle = LEFT, page.y + 32
    for side, badge in sides.items():
        members = [row for row in rows if row.side == side]
        up = sum(not (row.down or row.gone) for row in members)
        count = f"{up} of {len(members)} up"
        around = BADGE + 18 + width(count, SMALL)
        [name] = fit(side, SMALL_BOLD, (RIGHT - LEFT if len(sides) <= 6 else (RIGHT - LEFT - 28) // 2) - around)
        if x + around + width(name, SMALL_BOLD) > RIGHT:
            x, middle = LEFT, middle + 44
        badge.pin(page, x, middle, out=not up)
        x = page.write(name, x + BADGE + 8, middle, SMALL_BOLD, INK)
        x = page.write(count, x + 10, middle, SMALL, PENCIL) + 28
    page.y = middle + 32
