"""Discord's markdown, mentions and times, as styled text for a terminal."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby

from markdown_it import MarkdownIt
from rich.text import Text

# Without text_join an escaped character stays a token of its own, so that \<@1> is no mention.
_INLINE = MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "escape", "link"]).disable("text_join")
_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "link": "underline"}
_PREFIX = re.compile(r"(> |-# |#{1,3} )?(.*)", re.DOTALL)
_TAG = re.compile(r"<(?:(@[!&]?|#)(\d{1,20})|t:(\d{1,11})(?::([a-zA-Z]))?|(/[\w -]+):\d+)>")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TIMES = {"t": "%H:%M", "T": "%H:%M:%S", "d": "%d/%m/%Y", "D": "{day} %B %Y", "F": "%A {day} %B, %H:%M"}
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def printable(text: str) -> str:
    """Make users' text safe to print, so that its control characters cannot steer the terminal."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def span(seconds: float) -> str:
    """A length of time in full, such as "1 day 2 hours"."""
    parts, left = [], round(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count:
            parts.append(_counted(count, unit))
    return " ".join(parts) or "no time"


def moment(at: float, style: str = "F", now: float = 0) -> str:
    if style == "R":
        gap = abs(at - now)
        unit, size = next(((unit, size) for unit, size in _UNITS if gap >= 1.5 * size), _UNITS[-1])
        rough = _counted(round(gap / size), unit)
        return f"in {rough}" if at >= now else f"{rough} ago"
    time = datetime.fromtimestamp(at, UTC)
    return time.strftime(_TIMES.get(style, "%a {day} %b, %H:%M").format(day=time.day))


def render(markdown: str, names: Mapping[int, str], now: float) -> Text:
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
    text = Text()
    styles: list[str] = []
    for token in _INLINE.parseInline(markdown)[0].children or []:
        if token.nesting > 0:
            styles.append("underline" if token.markup == "__" else _STYLES[token.type.removesuffix("_open")])
        elif token.nesting < 0:
            styles.pop()
        elif token.type == "code_inline":
            text.append(token.content, " ".join([*styles, "cyan"]))
        else:
            done = 0
            for tag in _TAG.finditer(token.content):
                text.append(token.content[done : tag.start()], " ".join(styles))
                text.append(_tag(tag, names, now), " ".join([*styles, "bright_blue"]))
                done = tag.end()
            text.append(token.content[done:], " ".join(styles))
    return text


def _tag(tag: re.Match[str], names: Mapping[int, str], now: float) -> str:
    sign, number, at, style, command = tag.groups()
    if sign:
        return sign[0] + printable(names.get(int(number), "unknown"))
    return command or moment(int(at), style or "f", now)


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'' if count == 1 else 's'}"
