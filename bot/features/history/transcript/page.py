"""A fight as one HTML page that needs nothing else."""

import base64
import zlib
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from bot.event_types import EventTypes
from bot.features.history.transcript import text
from bot.features.history.transcript.model import Entry, Part, Transcript, as_json
from bot.features.history.transcript.rolls import Showing, showings
from bot.voice import picture
from bot.voice.boards import state_of

# The name of the meta element that carries the JSON, for `headmistress verify`.
RECORD = "headmistress-record"
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_SHAPES = {
    "line": "<p>{}</p>",
    "small": '<p class="sum">{}</p>',
    "heading": "<h3>{}</h3>",
    "item": "<li>{}</li>",
    "quote": '<p dir="auto">{}</p>',
}


def _inline(markdown: str) -> str:
    tagged = text.inline(markdown, escape, lambda tag, opens: f"<{tag}>" if opens else f"</{tag}>")
    return tagged.replace(text.BREAK, "")


def _name(name: str) -> str:
    return f"<bdi>{escape(name)}</bdi>"


def _passage(entry: Entry) -> str:
    blocks = []
    for kind, group in groupby(text.lines_of(entry.markdown), key=lambda line: line.kind):
        if (kind, entry.kind) == ("heading", "Opened"):
            # The page has the fight's name at its head already.
            continue
        inner = filter(None, (_inline(line.markdown) for line in group))
        block = "\n".join(_SHAPES[kind].format(f"<s>{words}</s>" if entry.undone else words) for words in inner)
        if kind == "quote":
            block = f'<blockquote data-by="{escape(entry.speaker)}">{block}</blockquote>'
        blocks.append(f"<ul>{block}</ul>" if kind == "item" else block)
    aside = all(line.kind == "small" for line in text.lines_of(entry.markdown))
    return '<div class="{}">{}</div>'.format("aside" if aside else "passage", "\n".join(blocks))


def _story(entries: list[Entry]) -> Iterator[str]:
    yield "<h2>The opening</h2>"
    for undone, run in groupby((entry for entry in entries if entry.markdown), key=lambda entry: entry.undone):
        if undone:
            yield '<div class="undone"><p class="label">Taken back</p>'
        for entry in run:
            if entry.kind == "RoundOpened" and not undone:
                when = f'<time datetime="{entry.at.isoformat()}">{text.moment(entry.at)}</time>'
                yield f'<h2 id="round-{entry.round}">Round {entry.round} {when}</h2>'
            else:
                yield _passage(entry)
        if undone:
            yield "</div>"


def _part(part: Part) -> str:
    notes = " · ".join(["NPC"] * (part.player is None) + ["removed"] * part.removed)
    sheet = "".join(f"<p><i>{escape(heading)}:</i> {escape(words)}</p>" for heading, words in part.sheet.items())
    return f"<li><b>{_name(part.name)}</b> <small>{notes}</small>{sheet}</li>"


def _cast(cast: list[Part]) -> Iterator[str]:
    yield '<h2 id="cast">The cast</h2><div class="sides">'
    for side in dict.fromkeys(part.side for part in sorted(cast, key=lambda part: part.player is None)):
        yield f"<section><h3>{_name(side)}</h3><ul>{''.join(_part(p) for p in cast if p.side == side)}</ul></section>"
    yield "</div>" if cast else "<p>Nobody joined.</p></div>"


def _register(transcript: Transcript) -> Iterator[str]:
    board = transcript.board
    png = base64.b64encode(picture.draw(board)).decode()
    yield f'<section class="register"><h2 id="register">The register{", at the end" * (board.phase == "over")}</h2>'
    yield f'<img src="data:image/png;base64,{png}" alt="{escape(picture.alt_text(board))}"><ol>'
    yield from (f"<li><b>{_name(row.name)}</b>: {_inline(state_of(row))}</li>" for row in board.rows)
    yield "</ol></section>"


def _roll(entry: Entry, shown: Showing) -> str:
    faces = " ".join(f"<kbd>{face}</kbd>" for face in shown.roll.faces)
    number = shown.roll.counter if shown.is_checkable else "–"
    about = f"<s>{escape(shown.about)}</s>" if entry.undone else escape(shown.about)
    return f"<li><span>{number}</span><span>{about}</span><span>{faces}</span></li>"


def _dice(transcript: Transcript, event_types: EventTypes) -> Iterator[str]:
    ledgers: dict[str | None, dict[object, str]] = {}
    for entry in transcript.entries:
        for shown in showings(event_types.convert(entry.event)):
            ledger = ledgers.setdefault(shown.roll.seed, {})
            ledger.setdefault(shown.roll.counter if shown.is_checkable else len(ledger), _roll(entry, shown))
    yield '<h2 id="dice">The dice</h2>'
    yield "<p>Every roll, as it fell. <code>headmistress verify</code> checks this file against the seed.</p>"
    for seal in transcript.seals:
        seed = f"<code>{seal.seed}</code>" if seal.seed else "Secret until the fight ends"
        yield f"<dl><dt>Seal</dt><dd><code>{seal.hash}</code></dd><dt>Seed</dt><dd>{seed}</dd>"
        yield f"<dt>Rolls</dt><dd>{seal.rolls:,}</dd></dl>"
        rolls = [
            roll for key, ledger in ledgers.items() if key and seal.hash.startswith(key) for roll in ledger.values()
        ]
        yield '<ul class="rolls">{}</ul>'.format("\n".join(rolls))
    if None in ledgers:
        yield '<h3>Not checkable</h3><ul class="rolls">{}</ul>'.format("\n".join(ledgers[None].values()))


def _contents(entries: list[Entry]) -> str:
    rounds = [entry.round for entry in entries if entry.kind == "RoundOpened" and not entry.undone]
    links = ['<a href="#cast">Cast</a>', *["<span>Round</span>"] * bool(rounds)]
    links += [f'<a href="#round-{number}">{number}</a>' for number in rounds]
    return f'<nav>{" ".join(links)} <a href="#register">Register</a> <a href="#dice">Dice</a></nav>'


def as_html(transcript: Transcript, event_types: EventTypes) -> bytes:
    board = transcript.board
    style = (Path(__file__).with_suffix(".css")).read_text(encoding="utf-8")
    record = base64.b64encode(zlib.compress(as_json(transcript))).decode()
    parts = [
        '<!doctype html>\n<html lang="en-GB"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(board.title)}</title><style>\n{style}</style>",
        f'<meta name="{RECORD}" content="{record}">',
        f"</head><body><header><p>{escape(text.particulars(transcript))}</p><h1>{_name(board.title)}</h1>",
        f'<p class="outcome">{escape(text.outcome(board))}</p>',
        '<p class="warning">The GM’s copy: it holds secrets.</p>' * transcript.secrets,
        f"</header><main>{_contents(transcript.entries)}",
        *_cast(transcript.cast),
        *_story(transcript.entries),
        *_register(transcript),
        *_dice(transcript, event_types),
        f"</main><footer>Copied out by the Headmistress on {text.moment(transcript.exported_at)}.</footer>",
        "</body></html>\n",
    ]
    return "\n".join(parts).encode()
