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
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", **dict.fromkeys(_APOSTROPHES + _HYPHENS, "")}
)


def fold(name: str) -> str:
    """The name without case, accents, spacing, hyphens or apostrophes, for comparing.

    Stored keys are made with it, and stored names are distinct by it, so it must not change.
    """
    if name.isascii() and name.isprintable():
        return "".join(name.lower().translate(_PLAIN).split())
    # Twice, because decomposing destroys some of these letters and uncovers others.
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN)).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not (c.isspace() or "\u0300" <= c <= "\u036f" or _is_invisible(c)))


def bare(name: str) -> str:
    """The folded name without punctuation or emoji variation selectors, unless it has nothing else."""
    folded = fold(name)
    if folded.isalnum():
        return folded
    return "".join(c for c in folded if unicodedata.category(c)[0] != "P" and not "\ufe00" <= c <= "\ufe0f") or folded


def mentioned(typed: str) -> int | None:
    """The member's id, if what was typed is a mention."""
    return int(found[1]) if (found := _MENTION.fullmatch(typed.strip())) else None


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


def exact_matches(typed: str, things: Sequence[T], name: Callable[[T], str]) -> list[T]:
    """The things whose whole name was typed. Punctuation counts only where it tells them apart."""
    for key in (fold, bare):
        if (wanted := key(typed)) and (found := [thing for thing in things if key(name(thing)) == wanted]):
            return found
    return []


def matches(typed: str, things: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """The things whose name is what was typed; failing that, starts with it; failing that, does from a later word."""
    if not (wanted := bare(typed)):
        return []
    among = list(things)
    return (
        exact_matches(typed, among, name)
        or [thing for thing in among if _starts(name(thing).split(), wanted)]
        or [thing for thing in among if _has_inside(name(thing).split(), wanted)]
    )


def word_matches(typed: str, things: Sequence[T], name: Callable[[T], str]) -> list[T]:
    """The things whose name is what was typed; failing that, has it as whole words."""

    def runs(words: list[str]) -> set[str]:
        return {bare("".join(words[start:end])) for end in range(1, len(words) + 1) for start in range(end)}

    wanted = bare(typed)
    return exact_matches(typed, things, name) or [one for one in things if wanted in runs(name(one).split())]


def _starts(words: list[str], wanted: str) -> bool:
    key = bare("".join(words))
    if not key.startswith(wanted):
        return False
    # Half a number is another number: Guard 1 is not short for Guard 10, though it is for Guard 1 2.
    cuts_number = wanted[-1].isdigit() and key[len(wanted) :][:1].isdigit()
    return not cuts_number or any(bare("".join(words[:end])) == wanted for end in range(1, len(words)))


def _has_inside(words: list[str], wanted: str) -> bool:
    return any(_starts(words[start:], wanted) for start in range(1, len(words)))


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


def pick_each(typed: str | None, known: Iterable[str], find: Callable[[str], T], name: Callable[[T], str]) -> list[T]:
    """Call `find` for each name in a list. The `known` names may hold commas, and mentions need none between them."""
    parts = [part for part in _MENTION.sub(r",\g<0>,", typed or "").split(",") if part.strip()]
    whole = {tuple(map(bare, each.split(","))) for each in known if "," in each}
    picked: list[T] = []
    while parts:
        size = next((n for n in range(min(len(parts), 8), 1, -1) if tuple(map(bare, parts[:n])) in whole), 1)
        thing = find(",".join(parts[:size]))
        if any(thing is other for other in picked):
            raise Refused(f"{name(thing)} is in that list twice. Give each name once.")
        picked.append(thing)
        del parts[:size]
    return picked
