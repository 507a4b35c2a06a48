"""From an attachment's bytes to text."""

import codecs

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
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ADVICE = "Save it as CSV UTF-8, and attach that."
GUESSED = (
    "The file is not Unicode, so I read it as Western European. If a name looks wrong, have a GM undo this, "
    "and import it with the encoding option."
)


def decode(data: bytes, legacy: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding was a guess."""
    if data.startswith(_WORKBOOKS):
        raise Refused(f"That is a workbook or an archive. {_ADVICE}")
    encoding, guessed = _unicode_form(data), False
    if encoding is None:
        encoding, guessed = LEGACY[legacy or "western"], legacy is None
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError:
        raise Refused(f"I cannot read that file as text. {_ADVICE} Or name its language in encoding.") from None
    if "\0" in text:
        raise Refused(f"Line {text[: text.index(chr(0))].count(chr(10)) + 1} is not text. {_ADVICE}")
    if not text.strip():
        raise Refused("That file is empty. /character export gives one to start from.")
    return text, guessed


def _unicode_form(data: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None):
        return marked
    # Without its mark, UTF-16 shows by the empty half of each plain letter.
    for empty, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if empty.count(0) * 2 > len(empty):
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"
