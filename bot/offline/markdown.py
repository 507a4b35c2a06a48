"""Discord's markdown, mentions and times, as styled text for a terminal."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby

from rich.text import Text

from bot.voice.spans import spans

_STYLES = {"**": "bold", "*": "italic", "__": "underline", "~~": "strike"}
_PREFIX = re.compile(r"(> |-# |#{1,3} )?(.*)", re.DOTALL)
# These are set aside while `spans` reads the emphasis round them. A terminal cannot hide a spoiler, so its bars stay.
_PIECE = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|\|\||(?P<ticks>``?)(?P<code>[^`].*?)(?P=ticks)"
    r"|<(?P<sign>@[!&]?|#)(?P<id>\d{1,20})>|<t:(?P<time>\d{1,11})(?::(?P<style>[a-zA-Z]))?>"
    r"|<(?P<command>/[\w -]+):\d+>|\[(?P<label>[^\[\]]+)\]\(<?https?://[^\s()]+\)",
    re.DOTALL,
)
# Marks where a piece was. `printable` has removed any that the text held.
_GAP = "\0"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TIMES = {"t": "%H:%M", "T": "%H:%M:%S", "d": "%d/%m/%Y", "D": "{day} %B %Y", "F": "%A {day} %B, %H:%M"}
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def printable(text: str) -> str:
    """Make users' text safe to print, so that its control characters cannot steer the terminal."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def duration(seconds: float) -> str:
    """A length of time in full, such as "1 day 2 hours"."""
    parts, left = [], round(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count:
            parts.append(_counted(count, unit))
    return " ".join(parts) or "no time"


def moment(at: float, style: str = "F", now: float = 0) -> str:
    """A time in UTC, in one of Discord's timestamp styles. Style "R" is relative to `now`."""
    if style == "R":
        gap = abs(at - now)
        unit, size = next(((unit, size) for unit, size in _UNITS if gap >= 1.5 * size), _UNITS[-1])
        rough = _counted(round(gap / size), unit)
        return f"in {rough}" if at >= now else f"{rough} ago"
    time = datetime.fromtimestamp(at, UTC)
    return time.strftime(_TIMES.get(style, "%a {day} %b, %H:%M").format(day=time.day))


def render(markdown: str, names: Mapping[int, str], now: float) -> Text:
    """Style a message for the terminal. `names` are those of people and channels, by id."""
    rendered: list[Text] = []
    for index, part in enumerate(re.split(r"(?<!\\)```(?:\w*\n)?(.*?)```", printable(markdown), flags=re.DOTALL)):
        if index % 2:
            rendered.append(Text(part.strip("\n"), "cyan"))
        elif part.strip("\n"):
            rendered += _paragraphs(part.strip("\n"), names, now)
    return Text("\n").join(rendered)


def _paragraphs(markdown: str, names: Mapping[int, str], now: float) -> list[Text]:
    rendered = []
    split = [match.groups("") for line in markdown.split("\n") if (match := _PREFIX.match(line))]
    # Emphasis may run over several lines of one kind.
    for prefix, group in groupby(split, key=lambda line: line[0]):
        body = "\n".join(text for _, text in group)
        if prefix == "> ":
            quoted = Text("\n").join(_paragraphs(body, names, now))
            rendered += [Text.assemble(("▎ ", "dim"), line) for line in quoted.split(allow_blank=True)]
        else:
            text = _inline(body, names, now)
            text.stylize({"": "", "-# ": "dim"}.get(prefix, "bold"))
            rendered.append(text)
    return rendered


def _inline(markdown: str, names: Mapping[int, str], now: float) -> Text:
    pieces = (_piece(found, names, now) for found in _PIECE.finditer(markdown))
    text = Text()
    for words, marks, _ in spans(_PIECE.sub(_GAP, markdown)):
        style = " ".join(_STYLES[mark] for mark in marks)
        for index, between in enumerate(words.split(_GAP)):
            if index:
                shown, own_style = next(pieces)
                text.append(shown, f"{style} {own_style}".strip())
            text.append(between, style)
    return text


def _piece(found: re.Match[str], names: Mapping[int, str], now: float) -> tuple[str, str]:
    """The words and the style of one match of `_PIECE`."""
    if found["code"]:
        return found["code"], "cyan"
    if found["id"]:
        return found["sign"][0] + printable(names.get(int(found["id"]), "unknown")), "bright_blue"
    if found["time"]:
        return moment(int(found["time"]), found["style"] or "f", now), "bright_blue"
    if found["command"]:
        return found["command"], "bright_blue"
    if found["label"]:
        return _inline(found["label"], names, now).plain, "underline"
    return found["escaped"] or found[0], ""


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'' if count == 1 else 's'}"
