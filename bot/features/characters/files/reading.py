"""Reads an uploaded file of characters, whether JSON or CSV."""

import re
from typing import Any

from bot.features.characters.files import decoding, single, spreadsheet
from bot.features.characters.files.records import Reading
from rules.names import fold
from rules.ruleset import RuleSet

# What a chat message leaves round a file that was copied out of it.
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)


def read(name: str, data: bytes, game: RuleSet[Any, Any], encoding: str | None = None) -> Reading:
    text, guessed = decoding.decode(data, encoding)
    text = _FENCE.sub("", text)
    reading = single.read(text, game) if single.looks_like(name, text) else spreadsheet.read(text, game)
    if guessed:
        reading.notes.append(decoding.GUESSED)
    return reading


def file_name(name: str, fallback: str, extension: str) -> str:
    """A file name of ASCII letters and digits, since Discord drops other characters."""
    words = [word for word in (re.sub("[^a-z0-9]", "", fold(word)) for word in name.split()) if word]
    return f"{'-'.join(words) or fallback}.{extension}"
