"""Reading Discord's inline markdown: which marks each piece of a text is under. Unmatched marks are text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

Mark = Literal["*", "**", "__", "~~", "||"]

_URL = r"https?://(?:[^\s<>|\"`\\()\[\]]|\([^\s<>|\"`\\()]*\)){1,900}"
_TOKEN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|(?P<tag><a?:\w{2,32}:\d{15,20}>|<#\d{15,20}>|<t:\d{1,11}(?::[tTdDfFRsS])?>)"
    rf"|<(?P<wrapped>{_URL})>|(?P<link>{_URL}(?<![.,;:!?'*_~]))"
    r"|(?P<marks>\*+|_+|~~|\|\|)"
)
# How many unmatched marks back a closing one looks, so that the work stays in proportion to the text.
_REACH = 12


class Span(NamedTuple):
    text: str
    # The outermost first.
    marks: tuple[Mark, ...]
    # A tag is a server's emoji, a channel or a timestamp, as Discord writes it.
    kind: Literal["text", "tag", "link"] = "text"


@dataclass
class _Run:
    """Marks of one kind, side by side. `left` of them are unmatched."""

    sign: str
    size: int
    left: int
    can_open: bool
    can_close: bool
    opens: list[Mark] = field(default_factory=list)
    closes: int = 0


def spans(text: str) -> list[Span]:
    tokens = list(_tokens(text))
    _match([token for token in tokens if isinstance(token, _Run)])
    found: list[Span] = []
    opened: list[Mark] = []
    for token in tokens:
        if isinstance(token, _Run):
            del opened[len(opened) - token.closes :]
        span = Span(token.sign * token.left, ()) if isinstance(token, _Run) else token
        span = span._replace(marks=tuple(dict.fromkeys(opened)))
        if found and span[1:] == found[-1][1:] and span.kind == "text":
            found[-1] = span._replace(text=found[-1].text + span.text)
        elif span.text:
            found.append(span)
        if isinstance(token, _Run):
            opened += reversed(token.opens)
    return found


def _tokens(text: str) -> Iterator[Span | _Run]:
    done = 0
    for token in _TOKEN.finditer(text):
        yield Span(text[done : token.start()], ())
        done = token.end()
        if marks := token["marks"]:
            before, after = text[token.start() - 1 : token.start()] or " ", text[done : done + 1] or " "
            can_open, can_close = not after.isspace(), not before.isspace()
            if marks[0] == "_":
                can_open, can_close = can_open and not before.isalnum(), can_close and not after.isalnum()
            yield _Run(marks[0], len(marks), len(marks), can_open, can_close)
        elif token["tag"]:
            yield Span(token["tag"], (), "tag")
        else:
            yield (
                Span(token["escaped"], ()) if token["escaped"] else Span(token["wrapped"] or token["link"], (), "link")
            )
    yield Span(text[done:], ())


def _match(runs: list[_Run]) -> None:
    """Spoilers are paired first, and no other mark crosses one's edge, so that none is ever given away."""
    waiting: list[_Run] = []
    outside: list[_Run] = []
    spoiler: _Run | None = None
    bars = sum(run.sign == "|" for run in runs) // 2 * 2
    for run in runs:
        if run.sign != "|":
            _close(run, waiting)
            if run.left and run.can_open:
                waiting.append(run)
        elif spoiler:
            spoiler.opens, spoiler.left, run.closes, run.left = ["||"], 0, 1, 0
            spoiler, waiting, bars = None, outside, bars - 2
        elif bars:
            spoiler, outside, waiting = run, waiting, []


def _close(run: _Run, waiting: list[_Run]) -> None:
    while run.left and run.can_close:
        near = range(len(waiting) - 1, max(-1, len(waiting) - 1 - _REACH), -1)
        if (place := next((n for n in near if _pairs_with(waiting[n], run)), None)) is None:
            return
        opener = waiting[place]
        size = 2 if min(opener.left, run.left) >= 2 else 1
        opener.opens.append(cast(Mark, run.sign * 2) if size == 2 else "*")
        opener.left, run.left, run.closes = opener.left - size, run.left - size, run.closes + 1
        del waiting[place + 1 if opener.left else place :]


def _pairs_with(opener: _Run, closer: _Run) -> bool:
    # Within a word, as in *a**b**c*, one star does not pair with two.
    is_odd = (opener.can_close or closer.can_open) and opener.size + closer.size == 3
    return opener.sign == closer.sign and not is_odd
