"""Reading posted markdown back, line by line, to show it as a page or as plain text."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from bot.voice.markup import BREAK
from bot.voice.spans import Mark, Span, spans

Kind = Literal["line", "quote", "small", "heading", "item"]
LEADS: dict[str, Kind] = {"> ": "quote", "-# ": "small", "### ": "heading", "- ": "item"}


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


def day(at: datetime) -> str:
    return f"{at.day} {at:%B %Y}"


def moment(at: datetime) -> str:
    return f"{day(at)}, {at:%H:%M} UTC"
