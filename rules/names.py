"""Names as people type them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rules import limits
from rules.refusal import Refused

T = TypeVar("T")

_APOSTROPHES = "'’‘ʼ`´′"
_HYPHENS = "-‐‑–—"
_JOINERS = "\u200c\u200d"
# The flags of Scotland and the like are spelt in tag characters, which are invisible anywhere else.
_FLAG_OR_LETTER = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f|.", re.DOTALL)
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", **dict.fromkeys(_APOSTROPHES + _HYPHENS, "")}
)


def fold(name: str) -> str:
    """The name without case, accents, spacing, hyphens or apostrophes, for comparing."""
    if name.isascii() and name.isprintable():
        return "".join(name.lower().translate(_PLAIN).split())
    # Twice, because decomposing destroys some of these letters and uncovers others.
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN)).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not (c.isspace() or "\u0300" <= c <= "\u036f" or _is_invisible(c)))


def _is_invisible(letter: str) -> bool:
    return unicodedata.category(letter) in ("Cc", "Cf", "Cs")


def visible(text: str) -> str:
    """The text on one line, without control characters. Joiners stay, for emoji and the scripts that need them."""
    if text.isprintable():
        return " ".join(text.split())
    letters = _FLAG_OR_LETTER.findall(text)
    return " ".join("".join(c for c in letters if c.isspace() or c in _JOINERS or not _is_invisible(c[0])).split())


def clean_name(typed: str, what: str = "A name") -> str:
    name = unicodedata.normalize("NFC", visible(typed))
    if not fold(name):
        raise Refused(f"{what} needs at least one letter or digit.")
    if len(name) > limits.NAME:
        raise Refused(f"{what} can have {limits.NAME} characters at most, and that has {len(name)}. Shorten it.")
    return name


def clean_prose(typed: str | None) -> str:
    if not typed:
        return ""
    if len(typed) > limits.PROSE:
        raise Refused(f"Prose can have {limits.PROSE:,} characters at most, and that has {len(typed):,}. Shorten it.")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(visible, typed.splitlines())).strip())


def listed(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def matches(typed: str, things: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """The things whose name is what was typed; failing that, starts with it; failing that, has a word that does."""
    wanted = fold(typed)
    if not wanted:
        return []
    folded = [(fold(name(thing)), thing) for thing in things]
    return (
        [thing for key, thing in folded if key == wanted]
        or [thing for key, thing in folded if key.startswith(wanted)]
        or [thing for _, thing in folded if any(fold(word).startswith(wanted) for word in name(thing).split())]
    )


def pick(typed: str, things: Sequence[T], name: Callable[[T], str], what: str) -> T:
    found = matches(typed, things, name)
    if len(found) == 1:
        return found[0]
    shown = visible(typed)[: limits.NAME]
    if found:
        raise Refused(f"“{shown}” could be {listed(map(name, found), 'or')}. Type more of the name.")
    choice = f"Choose from {listed(map(name, things), 'or')}." if things else "There is none to choose from yet."
    raise Refused(f"I know no {what} called “{shown}”. {choice}")


def pick_word(typed: str, words: Iterable[str], what: str) -> str:
    return pick(typed, list(words), str, what)


def pick_several(typed: str | None, things: Sequence[T], name: Callable[[T], str], what: str) -> list[T]:
    """Pick a thing for each of the comma-separated names. A name that holds a comma itself is recognised whole."""
    parts = [part for part in (typed or "").split(",") if part.strip()]
    known = {fold(name(thing)) for thing in things}
    picked: list[T] = []
    while parts:
        size = next((n for n in range(min(len(parts), 8), 1, -1) if fold(",".join(parts[:n])) in known), 1)
        thing = pick(",".join(parts[:size]), things, name, what)
        if any(thing is other for other in picked):
            raise Refused(f"{name(thing)} is in that list twice. Give each name once.")
        picked.append(thing)
        del parts[:size]
    return picked
