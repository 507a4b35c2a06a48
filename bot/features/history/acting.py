"""When a member last took part, for the log and the recap."""

from collections.abc import Sequence

from bot.event_types import EventTypes
from bot.referee.absence import RETURN
from bot.store.rows import RecordRow
from bot.voice import table_events
from rules import events


def last_acted(records: Sequence[RecordRow], user: int, event_types: EventTypes) -> RecordRow | None:
    """Her latest command, leaving out those that only say that she is back, or bring her into a fight under way."""
    for record in reversed(records):
        if record.user_id != user or record.label.startswith(RETURN):
            continue
        happened = event_types.decode(record.events)
        is_back = record.label.startswith("/away") and table_events.CameBack(user) in happened
        arrives = any(isinstance(e, events.Joined | table_events.Enrolled) for e in happened) and record.round > 0
        if not (is_back or arrives):
            return record
    return None
