from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.durations import DAY, HOUR, in_words, parse_deadline, parse_duration
from bot.referee.timing.calendar import Calendar, find_zone
from rules.refusal import Refused


@pytest.mark.parametrize(
    ("typed", "hours"),
    [("24h", 24), ("1d 12h", 36), ("90 minutes", 1.5), ("2 Days", 48), ("1d12h", 36), ("1.5h", 1.5), (" 1 week ", 168),
     ("1 day, 2 hours and 30 mins", 26.5), ("an hour", 1)],
)  # fmt: skip
def test_durations_are_read_as_people_type_them(typed, hours):
    assert parse_duration(typed) == hours * HOUR


@pytest.mark.parametrize(
    "typed", ["24", "", "soon", "1d 12", "-1h", "1,5h", "2 months", "1m", "31d", "0h", "9" * 99 + "h"]
)
def test_a_bare_number_or_one_out_of_range_is_refused_with_an_example(typed):
    with pytest.raises(Refused, match="such as 24h"):
        parse_deadline(typed)


@given(st.integers(1, 400 * DAY))
def test_a_duration_in_words_reads_back(seconds):
    assert parse_duration(in_words(seconds)) == seconds


def at(zone, text):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp())


@pytest.mark.parametrize(
    ("zone", "start", "hours", "due"),
    [
        ("Europe/London", "2026-01-07 18:00", 24, "2026-01-08 18:00"),
        ("Europe/London", "2026-01-09 18:00", 24, "2026-01-12 18:00"),
        ("Europe/London", "2026-01-10 09:00", 24, "2026-01-13 00:00"),
        ("Europe/London", "2026-01-11 23:00", 1, "2026-01-12 01:00"),
        ("Europe/London", "2026-01-05 12:00", 24 * 10, "2026-01-19 12:00"),
        # Weekends of 47 and 49 hours.
        ("Europe/London", "2026-03-27 18:00", 24, "2026-03-30 18:00"),
        ("America/New_York", "2026-10-30 18:00", 24, "2026-11-02 18:00"),
        # Here the clocks go forward on a Friday, so 24 hours end an hour later by the wall.
        ("Asia/Jerusalem", "2026-03-26 12:00", 24, "2026-03-27 13:00"),
        ("Pacific/Auckland", "2026-01-09 23:00", 2, "2026-01-12 01:00"),
    ],
)
def test_weekends_are_left_out_in_the_campaigns_own_zone(zone, start, hours, due):
    assert Calendar(zone, skip_weekends=True).after(at(zone, start), hours * HOUR) == at(zone, due)


@given(
    st.sampled_from(["UTC", "Europe/London", "America/Santiago", "Australia/Lord_Howe"]),
    st.booleans(),
    st.integers(1_767_225_600, 1_830_000_000),
    st.integers(0, 30 * DAY),
)
def test_the_time_left_is_the_time_given(zone, skip, start, seconds):
    calendar = Calendar(zone, skip)
    assert calendar.between(start, calendar.after(start, seconds)) == seconds


def test_a_zone_is_found_by_its_name_or_its_city():
    assert [find_zone("europe/london"), find_zone("New York")] == ["Europe/London", "America/New_York"]
    with pytest.raises(Refused, match="such as Europe/London"):
        find_zone("../../etc")
