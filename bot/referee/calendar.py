"""Counting time towards a deadline, with or without weekends."""

from datetime import datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct

from rules.names import fold
from rules.refusal import Refused

_SATURDAY = 5


class Calendar(Struct, omit_defaults=True):
    zone: str = "UTC"
    skip_weekends: bool = False

    def _week(self, moment: int) -> tuple[int, int]:
        """The start of this week's Saturday and of the Monday after, by the local clock."""
        zone = ZoneInfo(self.zone)
        today = datetime.fromtimestamp(moment, zone).date()
        saturday = today + timedelta(days=_SATURDAY - today.weekday())
        start, end = (datetime.combine(day, time(), zone) for day in (saturday, saturday + timedelta(days=2)))
        return int(start.timestamp()), int(end.timestamp())

    def after(self, start: int, seconds: int) -> int:
        while self.skip_weekends and seconds > 0:
            weekend, monday = self._week(start)
            if start + seconds <= weekend:
                break
            seconds -= max(0, weekend - start)
            start = monday
        return start + seconds

    def between(self, start: int, end: int) -> int:
        counted = 0
        while self.skip_weekends and start < end:
            weekend, monday = self._week(start)
            counted += max(0, min(weekend, end) - start)
            start = monday
        return counted + max(0, end - start)


@cache
def zones() -> list[str]:
    return sorted(available_timezones())


def find_zone(typed: str) -> str:
    """By its full name or its city."""
    wanted = fold(typed.replace("_", ""))
    spelled = {fold(zone.replace("_", "")): zone for zone in zones()}
    cities = {key.rpartition("/")[2]: zone for key, zone in spelled.items()}
    if found := spelled.get(wanted) or cities.get(wanted):
        return found
    raise Refused(f"I know no time zone called “{typed[:48]}”. Give one such as Europe/London or America/New_York.")
