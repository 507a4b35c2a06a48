import re
from itertools import pairwise
from string import Formatter

import pytest

from bot.voice import tellers  # noqa: F401  (registers the tellers)
from bot.voice.narrator import TELLERS, Narrator, decks
from rules.events import Event
from rules.games import GAMES


def kinds(base):
    return [kind for sub in base.__subclasses__() for kind in (sub, *kinds(sub))]


def test_every_event_has_a_teller_and_a_name_of_its_own():
    events = [kind for kind in kinds(Event) if not kind.__subclasses__()]
    assert [kind for kind in events if kind not in TELLERS] == []
    assert len({kind.__name__ for kind in events}) == len(events)


@pytest.mark.parametrize("game", GAMES)
def test_no_line_stands_twice_and_none_assumes_a_gender(game):
    lines = [line for deck in decks(game).values() for line in deck]
    assert len(set(lines)) == len(lines)
    about_someone = [line for line in lines if any(name for _, name, _, _ in Formatter().parse(line))]
    assert [line for line in about_someone if re.search(r"\b(he|she|him|his|her|hers)\b", line, re.I)] == []


@pytest.mark.parametrize("outcome", ["miss", "slapped", "battered", "trashed", "incoming"])
@pytest.mark.parametrize("kind", ["unarmed", "large", "magic"])
def test_fifty_attacks_with_one_outcome_repeat_no_line_even_across_restarts(outcome, kind):
    dealt = {}
    lines = [
        Narrator("trinians", "salt", dealt).line(outcome, kind, attacker="A", target="B", weapon="w") for _ in range(50)
    ]
    assert len(set(lines)) == 50


def test_a_short_deck_never_repeats_back_to_back():
    voice = Narrator("trinians", "salt", {})
    lines = [voice.line("paused") for _ in range(40)]
    assert all(line != following for line, following in pairwise(lines))
