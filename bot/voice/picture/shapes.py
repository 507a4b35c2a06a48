"""Small masks, drawn large and reduced, since Pillow does not smooth its own edges."""

from functools import lru_cache

from PIL import Image, ImageDraw

FINE = 4
# Corners in a square of 100.
_POLYGONS = {
    "shield": ((4, 4), (96, 4), (96, 62), (78, 86), (50, 100), (22, 86), (4, 62)),
    "hexagon": ((0, 50), (22, 4), (78, 4), (100, 50), (78, 96), (22, 96)),
    "house": ((50, 0), (97, 28), (97, 96), (3, 96), (3, 28)),
    "square": ((5, 5), (95, 5), (95, 95), (5, 95)),
    "pennant": ((3, 4), (97, 4), (97, 100), (50, 80), (3, 100)),
    "arrow": ((0, 0), (100, 50), (0, 100)),
}


@lru_cache(maxsize=64)
def shape(kind: str, width: int, height: int, outline: int = 0) -> Image.Image:
    """A "disc", a "label" or one of the polygons: solid, or as an outline so many pixels thick."""
    mask = Image.new("L", (width * FINE, height * FINE))
    draw, box = ImageDraw.Draw(mask), (0, 0, mask.width - 1, mask.height - 1)
    fill, thickness = None if outline else 255, outline * FINE or 1
    if kind == "disc":
        draw.ellipse(box, fill, 255, thickness)
    elif kind == "label":
        draw.rounded_rectangle(box, 5 * FINE, fill, 255, thickness)
    else:
        draw.polygon([(x * box[2] / 100, y * box[3] / 100) for x, y in _POLYGONS[kind]], fill, 255, thickness)
    return mask.reduce(FINE)


def slope(across: int, down: int) -> Image.Image:
    """A thin line from the top to the bottom, rightwards if `across` is positive."""
    mask = Image.new("L", ((abs(across) + 2) * FINE, down * FINE))
    near, far = (FINE, mask.width - FINE)[:: 1 if across >= 0 else -1]
    ImageDraw.Draw(mask).line((near, 0, far, mask.height), 255, 2 * FINE)
    return mask.reduce(FINE)
