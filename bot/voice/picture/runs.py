"""Splits a line into runs of one font and one direction, in the order in which they are seen."""

import unicodedata
from itertools import groupby
from typing import NamedTuple

import regex

from bot.voice.picture import fonts
from bot.voice.picture.fonts import Face

# \X alone parts a few vowel signs from their letters, as in Burmese.
_CLUSTER = regex.compile(r"\X\p{M}*")
# One cluster can hold several letters, as an Indic conjunct does.
_LETTER = regex.compile(r".\P{L}*", regex.DOTALL)
_LONGEST_CLUSTER = 12


class Run(NamedTuple):
    text: str
    face: Face
    # As in Unicode's bidirectional algorithm: 0 left to right, 1 right to left, 2 left to right within that.
    level: int

    @property
    def rtl(self) -> bool:
        return self.level == 1


def clusters(text: str) -> list[str]:
    """Split into graphemes, such as a letter with its accents or a whole emoji. An absurdly long one is cut short."""
    return [cluster[:_LONGEST_CLUSTER] for cluster in _CLUSTER.findall(text)]


def legible(text: str) -> str:
    """The text, with what no font can draw made plainer or spelt out in brackets."""
    pieces = [(cluster, _drawable(cluster)) for cluster in clusters(unicodedata.normalize("NFC", text))]
    shown = []
    for missing, group in groupby(pieces, key=lambda piece: piece[1] is None):
        parts = [plain or " ".join(map(_spelt_out, _LETTER.findall(cluster))) for cluster, plain in group]
        shown.append(f"[{' '.join(parts)}]" if missing else "".join(parts))
    return "".join(shown)


def _drawable(cluster: str) -> str | None:
    forms = (cluster, unicodedata.normalize("NFKC", cluster), cluster[0], unicodedata.normalize("NFKD", cluster)[0])
    return next((form for form in forms if all(map(fonts.face_for, clusters(form)))), None)


def _spelt_out(cluster: str) -> str:
    name = unicodedata.name(cluster[0], "").lower()
    if not name or name.startswith("cjk"):
        return f"U+{ord(cluster[0]):04X}"
    last = name.split()[-1]
    if not cluster[0].isalnum():
        return last if name.startswith("regional") else name
    sound = name.partition(" with ")[0].split()[-1]
    # In Indic scripts a vowel sign takes the place of the letter's own "a".
    vowels = [mark.split()[-1].lower() for mark in (unicodedata.name(c, "") for c in cluster) if "VOWEL SIGN" in mark]
    return sound.removesuffix("a") + vowels[0] if vowels else sound


def runs(text: str) -> list[Run]:
    """Split `legible` text into runs, from left to right. Raqm shapes text, but in only one font at a time."""
    if text.isascii():
        return [Run(text, fonts.bundled(), 0)]
    letters = clusters(text)
    found: list[Run] = []
    for letter, level in zip(letters, _levels(letters), strict=True):
        last = found[-1] if found and found[-1].level == level else None
        # A space stays in its words' font, so that they are shaped together.
        stays = last and letter == " " and not last.face.emoji_size and last.face.has(letter)
        face = last.face if last and stays else fonts.face_for(letter) or fonts.bundled()
        if last and last.face is face:
            by_hand = last.rtl and not fonts.SHAPING
            found[-1] = last._replace(text=letter + last.text if by_hand else last.text + letter)
        else:
            found.append(Run(letter, face, level))
    return _reversed_from(1, _reversed_from(2, found))


def _reversed_from(level: int, found: list[Run]) -> list[Run]:
    stretches = groupby(found, key=lambda run: run.level >= level)
    return [run for deep, stretch in stretches for run in list(stretch)[:: -1 if deep else 1]]


def _levels(letters: list[str]) -> list[int]:
    """The direction of each cluster, by as much of Unicode's bidirectional algorithm as a name needs."""
    kinds = [unicodedata.bidirectional(letter[0]) for letter in letters]
    strong = [{"L": False, "R": True, "AL": True}.get(kind) for kind in kinds]
    base = before = next((rtl for rtl in strong if rtl is not None), False)
    # A number reads left to right, but keeps its place among the words before it.
    numbers = [kind in ("EN", "AN") for kind in kinds]
    levels: list[int] = []
    opened: list[bool] = []
    for at, rtl in enumerate(strong):
        category = unicodedata.category(letters[at][0])
        if rtl is not None:
            before = rtl
        elif category == "Pe" and opened:
            before = rtl = opened.pop()
        else:
            later = (before if numbers[n] else strong[n] for n in range(at, len(letters)))
            after = next((each for each in later if each is not None), base)
            rtl = not numbers[at] and (before if before == after else base)
        if category == "Ps":
            opened.append(rtl)
        levels.append(1 if rtl else 2 if base or (numbers[at] and before) else 0)
    return levels
