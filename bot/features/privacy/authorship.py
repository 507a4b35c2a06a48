"""Finding all that a campaign's records hold of one member."""

import asyncio
from collections.abc import Sequence

from bot.event_types import EventTypes
from bot.referee.documents import decode
from bot.referee.history import History, Moment
from bot.referee.referee import Referee
from bot.store.queries import log, members
from bot.store.rows import RecordRow
from rules.events import Event

_BATCH = 100


class Authorship:
    """What has been found so far. `read` takes the campaign's records, the oldest first."""

    def __init__(self, member: int, event_types: EventTypes) -> None:
        self.member, self.event_types = member, event_types
        self.last_read = 0
        # The member's own words, and whispers to the member.
        self.writings: list[Moment[Event]] = []
        self.cues: set[str] = set()
        # The member's own commands, without their events.
        self.commands: list[RecordRow] = []
        # The size of each record that may hold something of the member's, by id.
        self.suspects: dict[int, int] = {}
        self.usernames: set[str] = set()
        # Those of them that stood in for a character's name, in a roll made without one.
        self.rolled_as: set[str] = set()

    def is_personal(self, event: Event) -> bool:
        """Whether the event holds words that are by the member, or are whispered to the member."""
        return bool(event.prose) and self.member in (getattr(event, "author", None), getattr(event, "to", None))

    def read(self, records: Sequence[RecordRow]) -> None:
        for moment in History(records, self.event_types).moments:
            event = moment.event
            if self.is_personal(event):
                self.writings.append(moment)
            username = getattr(event, "by", None)
            if (
                isinstance(username, str)
                and username
                and (getattr(event, "author", None) or moment.record.user_id) == self.member
            ):
                self.usernames.add(username)
                self.rolled_as |= {username} & {getattr(event, "who", "")} - event.ids.keys()
        for record in records:
            if record.user_id == self.member:
                self.commands.append(record._replace(reply="", events="", told=""))
                self.cues.update(decode(record.cues, list[str]))
            whole = record.events + record.told + record.reply
            if record.user_id == self.member or str(self.member) in whole or self._may_repeat(record):
                self.suspects[record.id] = len(whole)
            self.last_read = record.id

    def _may_repeat(self, record: RecordRow) -> bool:
        """Whether somebody else's command may have the member's name or words in it."""
        is_quoting = "\n> " in record.reply or (bool(self.cues) and "“" in record.events + record.reply)
        return is_quoting or "@" in record.events or any(name in record.events for name in self.rolled_as)


async def trace(referee: Referee, campaign: str, member: int) -> Authorship:
    """Read the whole campaign a little at a time, off the event loop and with no lock."""
    authorship = Authorship(member, referee.catalogue.events)
    async with referee.database.reading() as connection:
        ids = await members.record_ids(connection, campaign)
    for start in range(0, len(ids), _BATCH):
        async with referee.database.reading() as connection:
            records = await log.find(connection, campaign, ids=ids[start : start + _BATCH])
        await asyncio.to_thread(authorship.read, records)
    return authorship
