"""Finds a font that has the letters: the bundled one, or else one of the system's."""

import os
import re
import unicodedata
from array import array
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
from PIL import ImageFont, features

FOLDERS = [
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "C:/Windows/Fonts",
]
SHAPING = bool(features.check("raqm"))

_BUNDLED = Path(str(files("font_source_sans_pro"))) / "files" / "SourceSansPro-Regular.ttf"
# A family's other styles add no letters, and the Last Resort font has only boxes.
_PASSED_OVER = re.compile("bold|italic|oblique|light|thin|black|medium|condensed|lastresort")
_EAST_ASIAN = {"cjk", "hiragana", "katakana", "hangul", "bopomofo", "ideographic", "fullwidth", "halfwidth"}
# Colour emoji are bitmaps, which open only at a size that they were drawn for.
_EMOJI_SIZES = (109, 160)


@dataclass(frozen=True, eq=False)
class Face:
    path: Path
    # The code points at which coverage starts and stops, in turn.
    edges: "array[int]"
    emoji_size: int | None

    def has(self, letters: str) -> bool:
        return all(bisect_right(self.edges, ord(letter)) % 2 or is_invisible_modifier(letter) for letter in letters)


def is_invisible_modifier(letter: str) -> bool:
    """Whether this is a joiner or a variation selector, which needs no glyph of its own."""
    return letter in "\u200c\u200d" or "\ufe00" <= letter <= "\ufe0f" or "\U000e0100" <= letter <= "\U000e01ef"


@cache
def bundled() -> Face:
    return _read(_BUNDLED)


@lru_cache(maxsize=4096)
def face_for(cluster: str) -> Face | None:
    """The best font for one letter with its accents, or for one emoji."""
    as_emoji = "\ufe0f" in cluster
    if not as_emoji and bundled().has(cluster):
        return bundled()
    script = unicodedata.name(cluster[0], "unnamed").split()[0].lower()
    if as_emoji or unicodedata.category(cluster[0]) in ("So", "Cn"):
        script = "emoji"
    hint = "cjk" if script in _EAST_ASIAN else script
    # Reading a font's coverage is slow, so those named for the script go first.
    for path in sorted(_installed(), key=lambda path: hint not in path.name.lower()):
        if (face := _usable(path)) and face.has(cluster):
            return face
    return bundled() if bundled().has(cluster) else None


@lru_cache(maxsize=32)
def sized(face: Face, size: int, bold: bool) -> ImageFont.FreeTypeFont:
    heavy = face.path.with_name(face.path.name.replace("-Regular", "-Bold"))
    engine = ImageFont.Layout.RAQM if SHAPING else ImageFont.Layout.BASIC
    return ImageFont.truetype(heavy if bold and heavy.exists() else face.path, size, layout_engine=engine)


@cache
def _installed() -> list[Path]:
    paths = [
        Path(folder, name)
        for root in FOLDERS
        for folder, _, names in os.walk(os.path.expanduser(root))  # noqa: PTH111 (Path's raises without a home)
        for name in names
        if name.lower().endswith((".ttf", ".otf", ".ttc")) and not _PASSED_OVER.search(name.lower())
    ]
    return sorted(paths, key=lambda path: (not path.name.startswith(("NotoSans", "NotoColor")), len(path.name), path))


@cache
def _usable(path: Path) -> Face | None:
    try:
        return _read(path)
    except Exception:
        # A damaged font can fail in any way, and must not cost the picture.
        return None


def _read(path: Path) -> Face:
    with path.open("rb") as file:
        font = TTFont(file, fontNumber=0, lazy=True)
        # Glyphs are named by number, because reading a CJK font's real glyph names is slow.
        font.setGlyphOrder(range(font["maxp"].numGlyphs))
        points = sorted(point for point, glyph in font.getBestCmap().items() if glyph)
        bitmaps = "CBDT" in font or "sbix" in font
        if "COLR" in font and not bitmaps:
            raise ValueError("Pillow draws most layered colour fonts as blanks.")
    edges = array("I")
    for point in points:
        if edges and edges[-1] == point:
            edges[-1] += 1
        else:
            edges.extend((point, point + 1))
    size = next(size for size in (_EMOJI_SIZES if bitmaps else (24,)) if _opens(path, size))
    return Face(path, edges, size if bitmaps else None)


def _opens(path: Path, size: int) -> bool:
    try:
        ImageFont.truetype(path, size)
    except OSError:
        return False
    return True
