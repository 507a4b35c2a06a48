"""Taking a member out of stored JSON, whatever its shape. Nothing here touches the database."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

import msgspec

from bot.features.privacy.authorship import Authorship, Json, Writing
from bot.features.speech.events import WordsWithdrawn
from bot.features.speech.saying import key_in
from bot.referee.documents import FORGOTTEN, encode
from bot.store.queries.members import WholeRecord
from bot.voice.markup import without_prose
from bot.voice.prose import lines_of

SOMEBODY = "a former member"
# Escaping may have put these between any two characters.
_GAP = r"[\\\u200b]*"
# A line of a quotation, less the speaker's name.
_QUOTED = re.compile(r"> (?:\*\*.+?:\*\* )?(.*)")
_ANY_PROSE = re.compile(r'"text":"(?:[^"\\]|\\.)*"?')
_PROSE_FIELDS = ("text", "link", "author", "by")


def _any_of(texts: Collection[str]) -> str:
    """A pattern for these texts, however they have been escaped."""
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    return f"{_GAP}(?:{'|'.join(_GAP.join(map(re.escape, text)) for text in longest_first) or '(?!)'})"


class Scrubber:
    def __init__(self, authorship: Authorship, names: Collection[str]) -> None:
        """`names` are what Discord now calls her, if that is known."""
        self._authorship, self._member, self._given_names = authorship, authorship.member, set(names)
        self._by_record: defaultdict[int, list[Writing]] = defaultdict(list)
        # Her words as typed, each line of them as posted, and the links to posts of her own.
        self._texts: set[str] = set()
        self._lines: set[str] = set()
        self._links: set[str] = set()
        # Of her commands, and of the whispers to her.
        self._keys: set[str] = set()
        self._known = 0
        self.catch_up()

    def catch_up(self) -> None:
        """Take in what the authorship has found since."""
        found, member = self._authorship, self._member
        for writing in found.writings[self._known :]:
            self._by_record[writing.record.id].append(writing)
            self._keys.add(writing.record.key)
            if "text" in writing.event:
                self._note(writing.event)
                self._lines.update(line[1] for line in map(_QUOTED.fullmatch, writing.passage.splitlines()) if line)
        self._known = len(found.writings)
        self._keys.update(command.key for command in found.commands)
        names = _any_of(self._given_names | found.usernames | found.rolled_as)
        self._roller = re.compile(rf"^{_any_of(found.rolled_as)}(?!\w)", re.MULTILINE)
        mention = rf"<{_GAP}@{_GAP}!?{member}{_GAP}>"
        who, summary = (_any_of({enrolled[part] for enrolled in found.enrolled}) for part in (0, 1))
        self._patterns = [
            (re.compile(rf"^{mention}", re.MULTILINE), SOMEBODY.capitalize()),
            (re.compile(mention), SOMEBODY),
            (re.compile(rf"(?<!\d){member}(?!\d)"), str(FORGOTTEN)),
            (re.compile(rf"(?<=Written by ){names}(?![\w.\\])"), SOMEBODY),
            (re.compile(rf"@(\u200b?){names}(?!\\?\w)"), r"@\1someone"),
            (re.compile(rf"(\*\*|-# |the roll for ){_any_of(found.rolled_as)}(?!\\?\w)"), rf"\1{SOMEBODY}"),
            (re.compile(rf"({who}.*\n-# )[\w.\\\u200b]+(?= · {summary})"), rf"\1{SOMEBODY.capitalize()}"),
            (re.compile(rf"“{_any_of(found.cues)}{_GAP}”"), "“…”"),
        ]

    def _note(self, words: Json) -> None:
        if text := words.get("text"):
            self._texts.add(text)
            self._lines.update(lines_of(text))
        if link := words.get("link"):
            self._links.add(link)

    def text(self, text: str) -> str:
        """With no id, name or mention of hers."""
        for pattern, replacement in self._patterns:
            text = pattern.sub(replacement, text)
        return text

    def _value(self, value: Any, text: Callable[[str], str], key: str = "") -> Any:
        """Her id is dropped from lists and keys, and elsewhere gives way to `FORGOTTEN`."""
        if isinstance(value, dict):
            return {k: self._value(v, text, k) for k, v in value.items() if k != str(self._member)}
        if isinstance(value, list):
            return [self._value(one, text) for one in value if one != self._member]
        if isinstance(value, str):
            return text(self._roller.sub(SOMEBODY, value) if key in ("who", "speaker", "result") else value)
        return FORGOTTEN if value == self._member else value

    def _rewritten(self, stored: str, change: Callable[[Any], Any]) -> str:
        """The very same text if nothing changes."""
        try:
            before = msgspec.json.decode(stored)
        except msgspec.DecodeError:
            # In a damaged row there is no telling whose the prose is.
            return self.text(_ANY_PROSE.sub('"text":""', stored)) if str(self._member) in stored else stored
        return stored if (after := change(before)) == before else encode(after)

    def document(self, stored: str) -> str:
        """For JSON that holds no prose of hers."""
        return self._rewritten(stored, lambda value: self._value(value, self.text))

    def fight(self, stored: str, fight: str) -> str:
        """A fight's state, in which her words may still wait to be posted."""
        return self._rewritten(stored, lambda value: self._value(self._unwritten(value, fight, None), self.text))

    def _unwritten(self, value: Any, fight: str, hers: bool | None) -> Any:
        """`hers` is whether she speaks for the combatant that this is part of, if it is part of one."""
        if isinstance(value, list):
            return [self._unwritten(one, fight, hers) for one in value]
        if not isinstance(value, dict):
            return value
        if isinstance(sheet := value.get("sheet"), dict):
            hers = sheet.get("player") == self._member or self._authorship.speaks_for(fight, sheet["name"])
        if isinstance(cue := value.get("words"), str) and (hers or cue in self._authorship.cues):
            self._authorship.cues.add(cue)
            value = value | {"words": "…"}
        if self._is_her_prose(value, hers):
            self._note(value)
            value = {key: inner for key, inner in value.items() if key not in _PROSE_FIELDS}
        return {key: self._unwritten(inner, fight, hers) for key, inner in value.items()}

    def _is_her_prose(self, value: Json, hers: bool | None) -> bool:
        if not isinstance(text := value.get("text"), str):
            return False
        if value.get("author") is not None:
            return bool(value["author"] == self._member)
        return text in self._texts if hers is None else hers

    def _as_posted(self, text: str) -> str:
        kept = (line for line in text.split("\n") if not self._quotes_her(line))
        return self.text("\n".join(kept))

    def _quotes_her(self, line: str) -> bool:
        quoted = _QUOTED.fullmatch(line)
        return quoted is not None and (
            not self._lines.isdisjoint((quoted[1], line[2:])) or any(link in line for link in self._links)
        )

    def posted(self, stored: str) -> str:
        """For JSON with text that is laid out for the channel."""
        return self._rewritten(stored, lambda value: _without_empty_cards(self._value(value, self._as_posted)))

    def post(self, stored: str) -> str | None:
        """None for one that is nothing but her words. A post that deletes her words from the channel is kept."""
        post = msgspec.json.decode(stored)
        key, says = key_in(post.get("replaces") or post["mark"]), post.get("text") or post.get("cards")
        return None if key in self._keys and says else self.posted(stored)

    def record(self, record: WholeRecord) -> WholeRecord:
        events, told = msgspec.json.decode(record.events), msgspec.json.decode(record.told)
        for writing in self._by_record.get(record.id, ()):
            place = writing.place
            events[place], told[place] = _silenced(events[place]), _unquoted(events[place], told[place])
        is_hers = record.user_id == self._member
        return record._replace(
            user_id=FORGOTTEN if is_hers else record.user_id,
            label=self.text(record.label),
            reply="" if is_hers else self.text(without_prose(record.reply)),
            events=encode(self._value(events, self.text)),
            told=encode(list(map(self.text, told))),
        )


def _silenced(event: Json) -> Json:
    if "by" in event:
        withdrawn: Json = msgspec.to_builtins(WordsWithdrawn(event.get("who", "")))
        return withdrawn
    event = {key: "" if key == "text" else value for key, value in event.items() if key != "link"}
    return event | {"secret": event["secret"] | {"words": ""}} if "words" in event.get("secret", {}) else event


def _unquoted(event: Json, passage: str) -> str:
    """What is left of a passage without her words. Small print alone was only about them."""
    rest = "" if "by" in event else without_prose(passage)
    return "" if all(line.startswith("-# ") for line in rest.splitlines()) else rest


def _without_empty_cards(value: Any) -> Any:
    """Discord refuses a card with nothing on it."""
    if not isinstance(value, dict):
        return value
    value = {key: _without_empty_cards(inner) for key, inner in value.items()}
    if isinstance(value.get("cards"), list):
        value["cards"] = [card for card in value["cards"] if card["text"].strip()]
    return value
