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
_UNICODE = ("utf_8", "utf_16", "utf_32")
_UNICODE_WITHOUT_BOM = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ADVICE = "Save it as CSV UTF-8, and attach that."
GUESSED = (
    "The file is not Unicode, so I read it as Western European. If a name looks wrong, have a GM undo this, "
    "and import it with the encoding option."
)


def to_text(data: bytes, *code_pages: str) -> tuple[str, str] | None:
    """The text and its encoding, which is a form of Unicode or else one of the code pages. None if none fits."""
    # Imported here, so that a bot that is never sent a file does not hold it in memory.
    from charset_normalizer import from_bytes

    # The library prefers the reading that looks most like prose, which a short table of names does not: left to itself
    # it takes a row with one Russian name in UTF-8 for UTF-16. So the wide forms are offered only for a file
    # with zero bytes. Of any other it samples one letter, so that the first encoding that fits every byte wins.
    wide = b"\0" in data
    match = from_bytes(
        data,
        cp_isolation=[*_UNICODE, *code_pages, *(_UNICODE_WITHOUT_BOM if wide else ())],
        steps=1,
        chunk_size=512 if wide else 1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else (str(match).lstrip("\ufeff"), match.encoding)


def decode(data: bytes, legacy: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding was a guess. `legacy` is a key of LEGACY, for a file that is not Unicode."""
    if data.startswith(_OLD_OFFICE):
        raise Refused("That is an old kind of workbook, or one with a password. Save it as a plain .xlsx or as CSV.")
    if (decoded := to_text(data, LEGACY[legacy or "western"])) is None:
        raise Refused(f"I cannot read that file as text. {_ADVICE} Or name its language in encoding.")
    text, encoding = decoded
    if "\0" in text:
        raise Refused(f"Line {text[: text.index(chr(0))].count(chr(10)) + 1} is not text. {_ADVICE}")
    if not text.strip():
        raise Refused("That file is empty. /character export gives one to start from.")
    return text, legacy is None and encoding == LEGACY["western"]
