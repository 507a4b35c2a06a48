"""Measures, wraps and renders text."""

from bisect import bisect_left
from functools import lru_cache
from math import ceil
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw

from bot.voice.picture import fonts
from bot.voice.picture.runs import Run, clusters, legible, runs
from rules.names import visible

# Room around a run for overhangs and stacked accents, and the depth of its baseline, in ems.
_OVERHANG, _BASELINE, _HEIGHT = 0.2, 1.15, 1.6


class Pen(NamedTuple):
    size: int
    bold: bool = False


class Stroke(NamedTuple):
    """One rendered run (a mask, or a colour emoji), and its offset from the start of the baseline."""

    image: Image.Image
    x: int
    y: int


@lru_cache(maxsize=1024)
def width(text: str, pen: Pen) -> int:
    return ceil(sum(_advance(run, pen) for run in runs(text)))


def fit(text: str, pen: Pen, room: int, lines: int = 1) -> list[str]:
    """Wrap text into drawable lines. The last is elided in the middle, since "Thug 12" differs at its end."""
    rest = legible(visible(text))
    done: list[str] = []
    while width(rest, pen) > room and len(done) < lines - 1:
        letters = clusters(rest)
        too_many = bisect_left(range(len(letters)), True, key=lambda n: width("".join(letters[:n]), pen) > room)
        line = "".join(letters[: max(1, too_many - 1)])
        if (space := rest.rfind(" ", 0, len(line) + 1)) > len(line) // 2:
            line = line[:space]
        done.append(line)
        rest = rest[len(line) :].lstrip()
    if width(rest, pen) > room:
        letters = clusters(rest)
        too_many = bisect_left(range(len(letters)), True, key=lambda n: width(_elided(letters, n), pen) > room)
        rest = _elided(letters, max(0, too_many - 1))
    return [*done, rest]


def _elided(letters: list[str], kept: int) -> str:
    tail = min(6, kept // 3)
    return "".join([*letters[: kept - tail], "…", *letters[len(letters) - tail :]])


@lru_cache(maxsize=256)
def strokes(text: str, pen: Pen) -> list[Stroke]:
    found, x = [], 0.0
    margin, baseline = round(pen.size * _OVERHANG), round(pen.size * _BASELINE)
    for run in runs(text):
        advance = _advance(run, pen)
        size = (ceil(advance) + 2 * margin, round(pen.size * _HEIGHT))
        found.append(Stroke(_render(run, pen, size, (margin, baseline)), round(x) - margin, -baseline))
        x += advance
    return found


def _direction(run: Run) -> Literal["rtl", "ltr"] | None:
    return None if not fonts.SHAPING else "rtl" if run.rtl else "ltr"


def _advance(run: Run, pen: Pen) -> float:
    size = run.face.emoji_size or pen.size
    return fonts.sized(run.face, size, pen.bold).getlength(run.text, direction=_direction(run)) * pen.size / size


def _render(run: Run, pen: Pen, size: tuple[int, int], start: tuple[int, int]) -> Image.Image:
    font = fonts.sized(run.face, run.face.emoji_size or pen.size, pen.bold)
    if not run.face.emoji_size:
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).text(start, run.text, 255, font, "ls", direction=_direction(run))
        return mask
    scale = run.face.emoji_size / pen.size
    large = Image.new("RGBA", (round(size[0] * scale), round(size[1] * scale)))
    at = (round(start[0] * scale), round(start[1] * scale))
    ImageDraw.Draw(large).text(at, run.text, "black", font, "ls", direction=_direction(run), embedded_color=True)
    return large.resize(size, Image.Resampling.LANCZOS)
