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
}
_PART = re.compile(r"(\d{1,9}(?:\.\d{1,6})?|an?(?=\s))\s*([a-z]+)\.?(?:\s*,)?\s*(?:and\s+)?")
_EXAMPLE = "Write it with a unit, such as 24h, 90 minutes or 1d 12h."


def parse_duration(text: str) -> int:
    """In seconds."""
    rest, seconds = text.strip().lower(), 0.0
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
