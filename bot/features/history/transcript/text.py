"""Parses posted Markdown into lines and emphasis, and puts mentions and timestamps into words."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from bot.features.history.transcript.model import Transcript
from bot.voice.markup import BREAK, counted, plain
from bot.voice.spans import Mark, Span, spans
from rules.view import Board

Kind = Literal["line", "quote", "small", "heading", "item"]
LEADS: dict[str, Kind] = {"> ": "quote", "-# ": "small", "### ": "heading", "- ": "item"}

_MENTION = re.compile(r"<@(\d+)>")
_WHICH_GM = re.compile(r" · GM <@\d+>")
_TIME = re.compile(r"<t:(\d+):f>(?: \(<t:\d+:R>\))?")


class Line(NamedTuple):
    kind: Kind
    markdown: str


def lead_of(line: str) -> str:
    return next((lead for lead in LEADS if line.startswith(lead)), "")


def lines_of(markdown: str) -> list[Line]:
    split = ((lead_of(line), line) for line in markdown.split("\n") if line)
    return [Line(LEADS.get(lead, "line"), line.removeprefix(lead).removeprefix(BREAK)) for lead, line in split]


def inline(markdown: str, escape: Callable[[str], str], tag: Callable[[Mark, bool], str]) -> str:
    """Convert one line. `tag` is given a mark and whether it opens; all other text goes to `escape`."""
    parts: list[str] = []
    opened: list[Mark] = []
    for span in (*spans(markdown), Span("", ())):
        while tuple(opened) != span.marks[: len(opened)]:
            parts.append(tag(opened.pop(), False))
        parts += [tag(mark, True) for mark in span.marks[len(opened) :]]
        parts.append(escape(_tag_in_words(span.text) if span.kind == "tag" else span.text))
        opened = list(span.marks)
    return "".join(parts)


def _tag_in_words(tag: str) -> str:
    kind, _, rest = tag.strip("<>").partition(":")
    if kind == "t":
        return moment(datetime.fromtimestamp(int(rest.partition(":")[0]), UTC))
    return "#channel" if kind.startswith("#") else f":{rest.partition(':')[0]}:"


def unmarked(markdown: str) -> str:
    """Plain text, in which only spoilers are still marked."""
    lines = (inline(line.markdown, str, lambda mark, _: mark if mark == "||" else "") for line in lines_of(markdown))
    return "\n".join(lines).replace(BREAK, "")


def readable(markdown: str, people: Mapping[int, str], stranger: str = "a player") -> str:
    """Replace Discord's mentions and timestamps with names and dates."""

    def name(mention: re.Match[str]) -> str:
        called = plain(people.get(int(mention[1]), stranger))
        opens = markdown[: mention.start()].rpartition("\n")[2] in ("", *LEADS)
        return called[0].upper() + called[1:] if opens and called in (stranger, "the GM") else called

    markdown = _WHICH_GM.sub("", markdown)
    return _TIME.sub(lambda time: moment(datetime.fromtimestamp(int(time[1]), UTC)), _MENTION.sub(name, markdown))


def day(at: datetime) -> str:
    return f"{at.day} {at:%B %Y}"


def moment(at: datetime) -> str:
    return f"{day(at)}, {at:%H:%M} UTC"


def outcome(board: Board) -> str:
    if board.phase != "over":
        return f"Still being fought, in round {board.round}" if board.round else "Not yet begun"
    length = f", after {counted(board.round, 'round')}" if board.round else ""
    return (f"Won by {board.winner}" if board.winner else "Ended with no winner") + length


def particulars(transcript: Transcript) -> str:
    days = dict.fromkeys(day(entry.at) for entry in (*transcript.entries[:1], *transcript.entries[-1:]))
    return " · ".join([transcript.board.game, transcript.campaign, " to ".join(days)])
