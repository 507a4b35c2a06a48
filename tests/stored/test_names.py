"""Event tags and button actions are stored, in records and in posts. The lists and the examples may only grow."""

import json
from pathlib import Path

import pytest

from bot.app import APP
from bot.referee.documents import encode
from rules.events import Event

HERE = Path(__file__).parent
EXAMPLES = [line for path in sorted(HERE.glob("*/events.jsonl")) for line in path.read_text("utf-8").splitlines()]
TAGS = APP.catalogue.events.by_tag


@pytest.mark.parametrize(
    ("listing", "known"), [("events.txt", TAGS), ("buttons.txt", APP.routes)], ids=["events", "buttons"]
)
def test_the_stored_names_are_the_promised_ones(listing, known):
    promised = set((HERE / listing).read_text().split())
    assert sorted(promised - set(known)) == [], "a released name must go on being read"
    assert sorted(set(known) - promised) == [], f"add these to {listing}"


def test_every_field_of_every_event_has_a_stored_example():
    shown = {(example["event"], field) for example in map(json.loads, EXAMPLES) for field in example}
    wanted = {(tag, field) for tag, kind in TAGS.items() for field in ("event", *kind.__struct_encode_fields__)}
    assert sorted(pair for pair in wanted - shown if pair[1] not in Event.__struct_fields__) == []


def test_every_stored_event_is_read_whole():
    """A renamed field would be dropped in silence, so each is written out again and compared."""
    stored = f"[{','.join(EXAMPLES)}]"
    assert json.loads(encode(APP.catalogue.events.decode(stored))) == json.loads(stored)
