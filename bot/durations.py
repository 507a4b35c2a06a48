"""Spans of real time, as people type and read them."""

import re

from rules.refusal import Refused

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 604800
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), WEEK),
    **dict.fromkeys(("fortnight", "fortnights"), 2 * WEEK),
    **dict.fromkeys(("mo", "mos", "mth", "mths", "month", "months"), 30 * DAY),
    **dict.fromkeys(("y", "yr", "yrs", "year", "years"), 365 * DAY),
}
_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: n for n, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
_IN_WORDS = re.compile(
    rf"\b(?:({'|'.join(_TENS.split())})[ -]({'|'.join(_SMALL.split()[:9])})|({'|'.join(_NUMBERS)}))\b"
)
_PHRASES = {
    r"^for ": "",
    r"\b(a )?couple( of)?\b": "2",
    r"\b(\d+|an?) ([a-z]+) and a half$": r"\1 \2 0.5 \2",
    r"\b(\d+) and a half\b": r"\1.5",
    r"\b(half an?|a half)\b": "0.5",
}
_PART = re.compile(r"(\d{1,9}(?:\.\d{1,6})?|an?(?=\s))\s*([a-z]+)\.?(?:\s*,)?\s*(?:and\s+)?")
_EXAMPLE = "Write it with a unit, such as 24h, 90 minutes or 1d 12h."


def _in_figures(text: str) -> str:
    text = " ".join(text.lower().split())
    text = _IN_WORDS.sub(lambda found: str(sum(_NUMBERS[word] for word in found.groups() if word)), text)
    for phrase, figures in _PHRASES.items():
        text = re.sub(phrase, figures, text)
    return text


def parse_duration(text: str) -> int:
    """In seconds. A month is 30 days."""
    rest, seconds = _in_figures(text), 0.0
    while True:
        part = _PART.match(rest)
        if part is None or part[2] not in _UNITS:
            raise Refused(f"I cannot read “{text[:40]}” as a length of time. {_EXAMPLE}")
        seconds += (1 if part[1].startswith("a") else float(part[1])) * _UNITS[part[2]]
        if not (rest := rest[part.end() :]):
            return round(seconds)


def parse_within(text: str, shortest: int, longest: int, what: str) -> int:
    seconds = parse_duration(text)
    if not shortest <= seconds <= longest:
        raise Refused(f"{what} must be from {in_words(shortest)} to {in_words(longest)}. {_EXAMPLE}")
    return seconds


def parse_deadline(text: str) -> int | None:
    return None if text.strip().lower() == "none" else parse_within(text, 5 * MINUTE, 30 * DAY, "A deadline")


def in_words(seconds: int) -> str:
    if seconds == DAY:
        return "24 hours"
    parts = []
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'' if count == 1 else 's'}")
    return " ".join(parts) or "no time"
