"""Time zones and spans as people write them."""

import pytest

from bot.durations import DAY, parse_duration
from bot.referee.timing.calendar import Calendar, find_zone, zones
from rules.refusal import Refused

# Thursday 1 January 2026, 12:00 UTC.
NOON = 1767268800


@pytest.mark.parametrize(
    ("typed", "time"),
    [("GMT-5", "07:00"), ("gmt + 5", "17:00"), ("UTC−8", "04:00"), ("UTC+5:30", "17:30"), ("+0545", "17:45"),
     ("-3.5", "08:30"), ("GMT+0", "12:00"), ("GMT", "12:00"), ("EDT", "07:00"), ("pst", "04:00"), ("BST", "12:00"),
     ("CEST", "13:00"), ("Tokyo time", "21:00"), ("Etc/GMT-5", "17:00"), ("Etc/GMT+5", "07:00")],
)  # fmt: skip
def test_a_zone_is_read_as_people_mean_it(typed, time):
    calendar = Calendar(find_zone(typed))
    assert calendar.local_time(NOON) == f"Thursday {time}"
    assert Calendar(find_zone(calendar.zone_name)).local_time(NOON) == f"Thursday {time}"


@pytest.mark.parametrize(
    ("typed", "words"),
    [("IST", "Dublin, Asia/Jerusalem or Asia/Kolkata"), ("GMT 5", "no time zone"), ("UTC+25", "UTC-12 to UTC")],
)
def test_a_doubtful_zone_is_refused(typed, words):
    with pytest.raises(Refused, match=words):
        find_zone(typed)


def test_no_zone_with_a_reversed_sign_is_suggested_or_shown():
    assert "Etc/GMT-5" not in zones()
    assert Calendar("Etc/GMT-5").zone_name == "UTC+05:00"


async def test_the_reply_gives_the_time_there(table):
    await table.play("gm: /campaign create name:Term")
    step = await table.play("gm: /campaign weekends skip:true time-zone:GMT-5")
    assert f"{(table.now.hour - 5) % 24:02}:00, UTC-05:00" in step.private.replace("\\", "")


@pytest.mark.parametrize(
    ("typed", "days"),
    [("1 month", 30), ("two weeks", 14), ("A fortnight", 14), ("for twenty-one days", 21), ("a couple of days", 2),
     ("half a day", 0.5), ("a week and a half", 10.5), ("two and a half days", 2.5), ("one year", 365),
     ("fourteen days", 14), ("1mo 1w", 37)],
)  # fmt: skip
def test_a_span_may_be_in_words(typed, days):
    assert parse_duration(typed) == days * DAY
