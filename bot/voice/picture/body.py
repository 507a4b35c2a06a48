"""A Hero's body chart. Each level of damage has a pattern as well as a colour."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.voice.picture.lettering import Pen, width
from bot.voice.picture.page import INK, LEFT, PENCIL, RED, RIGHT, WHITE, Box, Page
from bot.voice.picture.shapes import FINE
from bot.voice.picture.words import DAMAGE

CHART_WIDTH, CHART_HEIGHT = 70, 92
# The figure faces the reader, so its right is on the left.
_PARTS: dict[str, Box] = {
    "head": (23, 0, 47, 24),
    "torso": (19, 25, 51, 57),
    "right_arm": (0, 25, 17, 61),
    "left_arm": (53, 25, 70, 61),
    "right_leg": (17, 59, 34, 92),
    "left_leg": (36, 59, 53, 92),
}
_FILLS = {"W": "#ffd98a", "I": "#e0523c", "K": "#16161c"}


def draw_chart(page: Page, body: dict[str, str], x: int, y: int) -> None:
    body = {part.replace(" ", "_"): level for part, level in body.items()}
    for part, (left, top, right, bottom) in _PARTS.items():
        radius = 12 if part == "head" else 6
        page.put(_patch(body.get(part, "none"), right - left, bottom - top, radius), x + left, y + top)
    page.write("R", x + 7, y + 12, Pen(18), PENCIL, 0.5)
    page.write("L", x + CHART_WIDTH - 7, y + 12, Pen(18), PENCIL, 0.5)


def write_key(page: Page) -> None:
    pen, middle, x = Pen(22), page.y + 28, LEFT
    labels = {"none": "well"} | DAMAGE
    gap = (RIGHT - LEFT - sum(26 + width(label, pen) for label in labels.values())) // (len(labels) - 1)
    for level, label in labels.items():
        page.put(_patch(level, 19, 30, 6), x, middle - 15)
        x = page.write(label, x + 26, middle, pen, PENCIL) + gap
    page.y += 56


@lru_cache(maxsize=32)
def _patch(level: str, across: int, down: int, radius: int) -> Image.Image:
    size = (across * FINE, down * FINE)
    box = (0, 0, size[0] - 1, size[1] - 1)
    patch = Image.new("RGBA", size, _FILLS.get(level, WHITE) if level != "D" else (0, 0, 0, 0))
    draw = ImageDraw.Draw(patch)
    if level == "D":
        draw.line(box, RED, 4 * FINE)
        draw.line((0, box[3], box[2], 0), RED, 4 * FINE)
        return patch.reduce(FINE)
    if level == "W":
        for y in range(0, sum(size), 11 * FINE):
            draw.line((0, y, size[0], y - size[0]), RED, 3 * FINE)
    if level == "K":
        x, y, arm = size[0] // 2, size[1] // 2, 6 * FINE
        draw.line((x - arm, y, x + arm, y), WHITE, 3 * FINE)
        draw.line((x, y - arm, x, y + arm), WHITE, 3 * FINE)
    draw.rounded_rectangle(box, radius * FINE, None, INK, 2 * FINE)
    inside = Image.new("L", size)
    ImageDraw.Draw(inside).rounded_rectangle(box, radius * FINE, 255)
    patch.putalpha(inside)
    return patch.reduce(FINE)
