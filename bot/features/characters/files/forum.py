"""Reads sheets as they are typed in a forum: a label and a value on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from bot.features.characters.files.headings import NAME, PLAYER, Headings, Identity, Slot, key_of
from bot.features.characters.files.tables import MOST_ROWS, Arrangement, Table, is_blank, known
from bot.voice.markup import quoted
from rules.names import listed, visible

PAIRS = "a label and a value to a row"
_LONGEST_LINE = 1000
_MARKUP = re.compile(
    r"\[/?(?:[biu*]|size|colou?r|font|cent(?:er|re)|list|quote|spoiler|code|url|h\d|hr|li|ul)(?:=[^\]]*)?\]|\*+|__+|`",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^(?:[>#•·◦▪+–—=-]+\s*|\d+[.)]\s+)+")
_LABELLED = re.compile(r"(.{1,80}?)(?:\s*[:=：]|(?<=\?)|\s[-–—]\s|\s*\.{3,})\s*(.*)")
_LEVELLED = re.compile(r"(\D{1,48}?)\s*[ (]([+-]?\d+(?:[./]\d+)?)\)?\.?")
_BETWEEN = re.compile(r"\s*([,;|·•]|\s/\s)\s*(?![^()]{0,60}\))")


@dataclass
class Line:
    place: str
    label: str
    value: str
    bulleted: bool = False


@dataclass
class _Sheet:
    place: str
    values: list[tuple[str, str]] = field(default_factory=list)
    # The place in `values` of each thing that has been given.
    given: dict[Identity, int] = field(default_factory=dict)
    # The labels for a name or a player that were seen. A repeat of one starts the next sheet.
    openers: set[str] = field(default_factory=set)
    things: Counter[str] = field(default_factory=Counter)


def _split(text: str, headings: Headings) -> tuple[str, str]:
    if headings.find(text) and not re.search(r"[:=\d]", text):
        return text, ""
    found = _LABELLED.fullmatch(text) or _LEVELLED.fullmatch(text)
    return (found[1].strip(), found[2].strip()) if found else (text, "")


def _lines(text: str, headings: Headings) -> Iterator[Line]:
    for number, typed in enumerate(text.splitlines()[: MOST_ROWS + 1], 1):
        # The ellipsis makes sure that a list that is cut short is refused, not misread.
        typed = f"{typed[:_LONGEST_LINE]}…" if len(typed) > _LONGEST_LINE else typed
        line = _BULLET.sub("", visible(_MARKUP.sub("", typed))).rstrip("= ")
        if is_blank(line):
            continue
        bulleted = bool(re.match(r"\s*([-*•+]\s|\[\*\])", typed))
        # Several may share a line, as in "Team Sports 3, Marksman 1".
        first, *rest = _BETWEEN.split(line)
        parts = [first]
        opener = headings.find(_split(first, headings)[0])
        in_list = opener and opener.kind == "levels"
        for mark, part in zip(rest[::2], rest[1::2], strict=True):
            label, value = _split(part, headings)
            if value and (headings.find(label) or ":" in part) and (not in_list or mark not in ",;"):
                parts.append(part)
            elif part:
                parts[-1] += f"{mark} {part}"
        yield from (Line(f"Line {number}", *_split(part, headings), bulleted) for part in parts if part)


def arranged(text: str, headings: Headings) -> Arrangement | None:
    lines: list[Line] = []
    for line in _lines(text, headings):
        above = headings.find(lines[-1].label) if lines and not lines[-1].value else None
        # A value may be on the line under its label.
        if above and above.kind != "levels" and not line.value and not headings.find(line.label):
            lines[-1].value = line.label
        else:
            lines.append(line)
    return from_lines(lines, headings, "a forum sheet")


def _slot(line: Line, section: Slot | None, headings: Headings) -> Slot | None:
    slot, is_number = headings.find(line.label), bool(re.fullmatch(r"[\d.,/+-]+", line.value))
    if (levels := headings.levels.get(key_of(line.label))) and line.value and not is_number:
        return Slot(levels)
    # Under most headings a list holds only levels, even one that shares its name with another column.
    in_own_list = section and line.bulleted and section.column.key != "skills"
    if section and is_number and (slot is None or in_own_list):
        return None if key_of(line.label) == "age" else Slot(section.column, name=line.label)
    # "Bio" is as likely to head a life story as the Biology skill.
    if slot and slot.kind == "number" and not slot.column.words and re.match(r"\D\S* \S+ \S+", line.value):
        return None
    return slot


def _add(sheet: _Sheet, slot: Slot, line: Line) -> None:
    heading = slot.heading if slot.name or slot.kind == "levels" else line.label
    if slot.part and slot.number == 1:
        # A second weapon repeats the labels of the first.
        group = slot.column.key
        slot = replace(slot, number=sheet.things[group] + 1)
        if slot.identity in sheet.given and slot.part is slot.column.parts[0]:
            sheet.things[group] += 1
            slot = replace(slot, number=slot.number + 1)
        heading = slot.heading if slot.number > 1 else heading
    if slot.kind == "levels" and slot.identity in sheet.given:
        index = sheet.given[slot.identity]
        sheet.values[index] = heading, "; ".join(filter(None, (sheet.values[index][1], line.value)))
        return
    sheet.given[slot.identity] = len(sheet.values)
    sheet.values.append((heading, line.value))


def from_lines(lines: list[Line], headings: Headings, shape: str) -> Arrangement | None:
    """A table for each character in the lines. None if they are not a sheet."""
    sheets: list[_Sheet] = []
    section, passed, doubts = None, [], []
    # Where every line has a bullet, one does not mark a list.
    if all(line.bulleted for line in lines if headings.find(line.label)):
        lines = [replace(line, bulleted=False) for line in lines]
    for line in lines:
        slot = _slot(line, section, headings)
        if not line.value and (slot is None or slot.column is NAME or slot.kind in ("levels", "group")):
            section = slot if slot and slot.kind == "levels" else None
            passed += [] if slot else [line]
            continue
        opens = slot is not None and slot.column in (NAME, PLAYER)
        if not sheets or (opens and key_of(line.label) in sheets[-1].openers):
            sheets.append(_Sheet(line.place))
        if opens:
            sheets[-1].openers.add(key_of(line.label))
        if slot:
            _add(sheets[-1], slot, line)
        elif headings.find(line.label):
            passed.append(line)
        else:
            sheets[-1].values.append((line.label, line.value))
        if not (slot and slot.kind == "number"):
            section = None
    if not sheets or not sheets[0].given:
        return None
    if not any(identity[0] == NAME.key for identity in sheets[0].given):
        titles = list(takewhile(lambda line: not (line.value or headings.find(line.label)), lines))
        if not titles:
            return None
        title = next((line for line in titles if "sheet" not in line.label.lower()), titles[0])
        passed.remove(title)
        sheets[0].values.insert(0, (NAME.heading, title.label))
        doubts.append(f"No line is called Name, so I took the name from {title.place.lower()}.")
    for line in passed:
        if re.search(r"\d", text := f"{line.label} {line.value}") and headings.mentioned(text):
            doubts.append(f"I could not read {line.place.lower()}, {quoted(text)}, and left it out.")
    tables = [Table(s.place, [h for h, _ in s.values], [(s.place, [v for _, v in s.values])]) for s in sheets]
    score = max(known(headings, [heading for heading, value in sheet.values if value]) for sheet in sheets)
    notes = [f"I passed over {listed((quoted(line.label) for line in passed), most=5)}."] if passed else []
    return Arrangement(shape, tables, score, notes, doubts)
