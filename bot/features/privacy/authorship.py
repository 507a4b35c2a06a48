"""Finding a member's words in a campaign's records.

Events are read as plain JSON, so that a kind of event that is added later is covered too.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from bot.store.database import Database
from bot.store.queries import members
from bot.store.queries.members import WholeRecord

Json = dict[str, Any]
# A fight's id and a character's name.
Actor = tuple[str | None, str]

_BATCH = 100
# Stored labels and phrases, which are all that older records have to say who gave an order.
_ORDER = re.compile(r"the order for (.+?)(?:, and what followed in round \d+)?")
_TURNS_TAKEN = ", and what followed in round "
_RENAMED = "now called "
# Words that a player gave for the GM to watch for, quoted in her plan.
_CUE = re.compile(r"(?:^|until )“(.+)”(?:, then |$)")
_CREDIT = re.compile(r"^-# Written by (.+?)(?:, and corrected)?$", re.MULTILINE)
_USERNAME = re.compile(r"[a-z0-9_.]{2,32}")


@dataclass
class Writing:
    """Words of hers, or a whisper to her."""

    record: WholeRecord
    # Which of the record's events.
    place: int
    event: Json
    passage: str

    @property
    def text(self) -> str:
        return words_in(self.event)


def words_in(event: Json) -> str:
    """Prose is always in `text`, or in the secret `words`."""
    return "" if event["event"] == "Announced" else event.get("text") or event.get("secret", {}).get("words", "")


class Authorship:
    """Give it a campaign's records, the oldest first."""

    def __init__(self, member: int) -> None:
        self.member = member
        self.last_read = 0
        self.writings: list[Writing] = []
        self.cues: set[str] = set()
        # Her own commands, without their events.
        self.commands: list[WholeRecord] = []
        # The size of each record that may hold something of hers, by id.
        self.suspects: dict[int, int] = {}
        self.usernames: set[str] = set()
        # Those of them under which she rolled, having no character.
        self.rolled_as: set[str] = set()
        # The name and summary of each character that she enrolled. The post had her username between them.
        self.enrolled: set[tuple[str, str]] = set()
        self._players: dict[str, int | None] = {}
        self._npcs: set[Actor] = set()
        # Who gave each order for a character, the latest last.
        self._orders: defaultdict[Actor, list[int | None]] = defaultdict(list)

    def speaks_for(self, fight: str | None, name: str) -> bool:
        """Whether she plays that character, or gave her latest order. It decides for words that name no author."""
        plays = (fight, name) not in self._npcs and self._players.get(name) == self.member
        return plays or self._orders.get((fight, name), [])[-1:] == [self.member]

    def read(self, records: Iterable[WholeRecord]) -> None:
        for record in records:
            self.last_read, found = record.id, len(self.writings) + len(self.cues)
            brief = record._replace(reply="", events="", told="")
            if order := _ORDER.fullmatch(record.label):
                self._orders[record.fight_id, order[1]].append(record.user_id)
            told = zip(msgspec.json.decode(record.events), msgspec.json.decode(record.told), strict=True)
            for place, (event, passage) in enumerate(told):
                self._follow(record, event)
                self._look_at(Writing(brief, place, event, passage))
            if record.user_id == self.member:
                self.commands.append(brief)
            whole = record.events + record.told + record.reply
            is_hers = record.user_id == self.member or len(self.writings) + len(self.cues) > found
            if is_hers or str(self.member) in whole or self._may_repeat(record):
                self.suspects[record.id] = len(whole)

    def _may_repeat(self, record: WholeRecord) -> bool:
        """Whether somebody else's command may have her name or her words in it."""
        known = self.cues | self.rolled_as
        return "@" in record.events or "\n> " in record.reply or any(one in record.events for one in known)

    def _follow(self, record: WholeRecord, event: Json) -> None:
        """Keep track of who plays whom, and of orders that are taken back."""
        kind, fight = event["event"], record.fight_id
        if record.struck_from != 0 or kind == "Enrolled":
            for named in (event, *event.get("arrivals", ())):
                if "who" in named and "player" in named:
                    self._players[named["who"]] = named["player"]
        if kind == "Arrived":
            self._npcs |= {(fight, name) for name in event["names"]}
        elif kind == "Undone" and (order := _ORDER.fullmatch(event["label"])):
            del self._orders[fight, order[1]][-1:]
        elif kind == "Amended" and (change := "".join(event["changes"][:1])).startswith(_RENAMED):
            was, now = event["who"], change.removeprefix(_RENAMED)
            self._orders[fight, now] = self._orders[fight, was]
            if (fight, was) in self._npcs:
                self._npcs.add((fight, now))
            else:
                self._players[now] = self._players.get(was)

    def _look_at(self, writing: Writing) -> None:
        record, event = writing.record, writing.event
        who = event.get("who") or ""
        if writing.text and (self._wrote(record, event) or event.get("to") == self.member):
            self.writings.append(writing)
        if self.speaks_for(record.fight_id, who):
            self.cues.update(cue for text in _phrases(event) for cue in _CUE.findall(text))
        # A GM's narration of a stunt is posted by whichever command brings that turn.
        if (event.get("author") or record.user_id) == self.member:
            self.usernames.update(re.sub(r"[\\\u200b]", "", name) for name in _CREDIT.findall(writing.passage))
        if record.user_id == self.member:
            if event["event"] == "Enrolled":
                self.enrolled.add((who, event.get("summary", "")))
            is_character = who in self._players or (record.fight_id, who) in self._npcs
            if event["event"] in ("DiceRolled", "RolledInSecret") and _USERNAME.fullmatch(who) and not is_character:
                self.rolled_as.add(who)

    def _wrote(self, record: WholeRecord, event: Json) -> bool:
        if event.get("author") is not None:
            return bool(event["author"] == self.member)
        is_turn = event["event"] == "Spoke" and (_TURNS_TAKEN in record.label or event.get("overtaken"))
        if is_turn or event["event"] == "Declared":
            return self.speaks_for(record.fight_id, event["who"])
        return record.user_id == self.member


def _phrases(event: Json) -> Iterator[str]:
    for key, value in (event | event.get("secret", {})).items():
        if isinstance(value, str) and key not in ("text", "words", "who"):
            yield value


async def trace(database: Database, campaign: str, member: int) -> Authorship:
    """Read the whole campaign a little at a time, off the event loop and with no lock."""
    authorship = Authorship(member)
    async with database.reading() as connection:
        ids = await members.record_ids(connection, campaign)
    for start in range(0, len(ids), _BATCH):
        async with database.reading() as connection:
            records = await members.whole_records(connection, ids[start : start + _BATCH])
        await asyncio.to_thread(authorship.read, records)
    return authorship
