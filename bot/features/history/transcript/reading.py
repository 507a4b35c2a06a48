"""Reading an exported fight back, from its JSON or its page."""

import base64
import json
import zlib
from html.parser import HTMLParser

import msgspec

from bot.event_types import EventTypes
from bot.features.characters.files.decoding import to_text
from bot.features.history.transcript.model import FORMAT, VERSION, Transcript
from bot.features.history.transcript.page import RECORD

LARGEST = 100_000_000
_AGAIN = "Use the file from /fight export, as html or json."


class Unreadable(Exception):
    pass


class Page(HTMLParser):
    """Collects an exported page's embedded record, its text, and the faces in its list of dice."""

    def __init__(self) -> None:
        super().__init__()
        self.record: str | None = None
        self.words: list[str] = []
        self.faces: list[str] = []
        self._in_die = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_die = tag == "kbd"
        if tag == "meta" and ("name", RECORD) in attrs:
            self.record = dict(attrs).get("content")

    def handle_data(self, data: str) -> None:
        self.words.append(data)
        if self._in_die:
            self.faces.append(data.strip())

    def handle_endtag(self, tag: str) -> None:
        self._in_die = False


def read(data: bytes, event_types: EventTypes) -> tuple[Transcript, Page | None]:
    """Parse an exported fight. The `Page` is given only if the file is HTML."""
    # An old editor may have saved it in any code page. Latin-1 fits them all: at worst it spoils a name, never a roll.
    if (decoded := to_text(data, "cp1252", "latin_1")) is None or "\0" in decoded[0]:
        raise Unreadable(f"It is neither JSON nor HTML, or is UTF-16 with no byte order mark. {_AGAIN}")
    text = decoded[0].strip().removesuffix("\x1a")
    if text.startswith("```"):
        # Copied out of a chat message.
        text = text.partition("\n")[2].removesuffix("```").strip()
    if not text:
        raise Unreadable(f"It is empty. {_AGAIN}")
    if not text.startswith("<"):
        return _from_json(text, event_types), None
    page = Page()
    page.feed(text)
    page.close()
    if page.record is None:
        raise Unreadable(f"This page carries no record of a fight. {_AGAIN}")
    try:
        record = zlib.decompressobj().decompress(base64.b64decode(page.record), LARGEST).decode()
    except (ValueError, zlib.error):
        raise Unreadable(f"The record inside this page is damaged. {_AGAIN}") from None
    return _from_json(record, event_types), page


def _from_json(text: str, event_types: EventTypes) -> Transcript:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        fault = f"Its JSON is broken at {where}." if text.startswith("{") else "It is neither JSON nor HTML."
        raise Unreadable(f"{fault} {_AGAIN}") from None
    except (ValueError, RecursionError):
        raise Unreadable(f"Its JSON is nothing like a fight's. {_AGAIN}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable(f"It is JSON, but not an exported fight. {_AGAIN}")
    if document.get("version") not in (VERSION, str(VERSION)):
        version = ascii(document.get("version"))[:20]
        raise Unreadable(f"It is in version {version} of the format, and I read {VERSION}. Upgrade Headmistress.")
    where = ""
    try:
        transcript = msgspec.convert(document, Transcript, strict=False)
        for number, entry in enumerate(transcript.entries, 1):
            where = f" in entry {number}"
            event_types.convert(entry.event)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unreadable(f"It is damaged{where}: {error}. Export it again.") from None
    return transcript
