"""A character's small square picture: an uploaded portrait, or else a monogram."""

import warnings
from io import BytesIO
from zlib import crc32

from PIL import Image, ImageOps

from bot.voice.picture.lettering import Pen, strokes, width
from bot.voice.picture.runs import clusters, legible
from bot.voice.picture.shapes import shape
from rules.refusal import Refused

SIZE = 128
# Pixels. A JPEG can be decoded at an eighth of its size, so a phone's photograph costs little.
LARGEST, LARGEST_JPEG = 16_000_000, 64_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_COLOURS = ("#1f4690", "#8f1d3c", "#1d6a45", "#8a4b00", "#5d3391", "#0c6672", "#44474f", "#a3161c")
_CREAM = "#fbf6e9"


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", optimize=True)
    return file.getvalue()


def small_copy(data: bytes) -> bytes:
    """A PNG of the picture's middle, with none of its metadata. Its size is checked before it is decoded."""
    too_large = Refused(
        f"That picture is too large. Make it under {LARGEST // 1_000_000} megapixels, and attach it again."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > (LARGEST_JPEG if image.format in ("JPEG", "MPO") else LARGEST):
                raise too_large
            image.draft(None, (2 * SIZE, 2 * SIZE))
            # Faces are usually above the middle.
            fitted = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), (SIZE, SIZE), centering=(0.5, 0.3))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refused("That is not a picture that I can read. Attach a PNG, JPEG, WebP or GIF.") from None
    flat = Image.new("RGB", (SIZE, SIZE), _CREAM)
    flat.paste(fitted, mask=fitted)
    return _png(flat)


def initials(name: str) -> str:
    """The first letter of the first word and of the last, or a number in full."""
    words = [word for word in (word.strip("\"'“”‘’([.,") for word in name.split()) if word]
    if len(words) > 1 and words[0].casefold() == "the":
        del words[0]
    first, last = (words or ["?"])[0], words[-1] if len(words) > 1 else ""
    letters = [clusters(first)[0], last[:3] if last.isdecimal() else "".join(clusters(last)[:1])]
    # A letter that no font has would be spelt out.
    return "".join(letter.upper() for letter in letters if "[" not in legible(letter)) or "?"


def monogram(name: str) -> bytes:
    image, text = (
        Image.new("RGB", (SIZE, SIZE), _COLOURS[crc32(name.encode()) % len(_COLOURS)]),
        legible(initials(name)),
    )
    pen = next((pen for size in (68, 56, 44) if width(text, pen := Pen(size, bold=True)) <= 96), Pen(34, bold=True))
    left, baseline = (SIZE - width(text, pen)) // 2, SIZE // 2 + pen.size // 3
    for stroke in strokes(text, pen):
        ink = stroke.image if stroke.image.mode == "RGBA" else _CREAM
        image.paste(ink, (left + stroke.x, baseline + stroke.y), stroke.image)
    return _png(image)


def disc(png: bytes, size: int) -> Image.Image:
    """The portrait resized and cut to a circle, for the register."""
    image = Image.open(BytesIO(png)).convert("RGBA").resize((size, size), Image.Resampling.LANCZOS)
    image.putalpha(shape("disc", size, size))
    return image
