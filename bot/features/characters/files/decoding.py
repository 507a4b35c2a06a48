"""Decodes an uploaded file to text."""

import math

from rules.refusal import Refused

# What spreadsheets save plain CSV in, by the language of the computer.
LEGACY = {
    "western": "cp1252",
    "mac": "mac_roman",
    "central-european": "cp1250",
    "cyrillic": "cp1251",
    "greek": "cp1253",
    "turkish": "cp1254",
    "hebrew": "cp1255",
    "arabic": "cp1256",
    "japanese": "cp932",
    "chinese": "gb18030",
    "chinese-traditional": "cp950",
    "korean": "cp949",
}
_ADVICE = "Save it as CSV UTF-8, and attach that."
GUESSED = (
    "The file is not Unicode, so I read it as Western European. If a name looks wrong, have a GM undo this, "
    "and import it with the encoding option."
)


def to_text(data: bytes, *code_pages: str) -> tuple[str, str] | None:
    """Decode as UTF-8, as UTF-16 or UTF-32 if a byte order mark says so, or else by the first code page that fits.

    Returns the text and its encoding, or None if nothing fits.
    """
    # Imported here, so that a bot that is never sent a file does not hold it in memory.
    from charset_normalizer import from_bytes

    # A table of names is too unlike prose for the library to judge. With a sample of one letter, the first fit wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", *code_pages],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else (str(match).lstrip("\ufeff"), match.encoding)


def decode(data: bytes, legacy: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding was a guess. `legacy` is a key of LEGACY, for a file that is not Unicode."""
    if (decoded := to_text(data, LEGACY[legacy or "western"])) is None:
        raise Refused(f"I cannot read that file as text. {_ADVICE} Or name its language in encoding.")
    text, encoding = decoded
    if "\0" in text:
        line = text[: text.index("\0")].count("\n") + 1
        raise Refused(f"Line {line} is not text, or is UTF-16 with no byte order mark. {_ADVICE}")
    if not text.strip():
        raise Refused("That file is empty. /character export gives one to start from.")
    return text, legacy is None and encoding == LEGACY["western"]
