import re
from itertools import pairwise
from string import Formatter

import pytest

from bot.app import APP
from bot.voice.narrator import Narrator
from rules.events import Event
from rules.games import GAMES


def kinds(base):
    return [kind for sub in base.__subclasses__() for kind in (sub, *kinds(sub))]


def test_every_event_is_declared_and_has_a_narration():
    events = {kind for kind in kinds(Event) if kind.__module__.startswith(("bot.", "rules."))}
    assert events == set(APP.catalogue.events.by_tag.values())
    for game, voice in APP.catalogue.voices.items():
        foreign = tuple(f"rules.{other}." for other in GAMES if other != game)
        assert [
            kind for kind in events if kind not in voice.narrations and not kind.__module__.startswith(foreign)
        ] == []


@pytest.mark.parametrize("game", GAMES)
def test_no_line_stands_twice_and_none_assumes_a_gender(game):
    lines = [line for deck in APP.catalogue.voices[game].decks.values() for line in deck]
    assert len(set(lines)) == len(lines)
    about_someone = [line for line in lines if any(name for _, name, _, _ in Formatter().parse(line))]
    assert [line for line in about_someone if re.search(r"\b(he|she|him|his|her|hers)\b", line, re.I)] == []


@pytest.mark.parametrize("outcome", ["miss", "slapped", "battered", "trashed", "incoming"])
@pytest.mark.parametrize("kind", ["unarmed", "large", "magic"])
def test_fifty_attacks_with_one_outcome_repeat_no_line_even_across_restarts(outcome, kind):
    dealt = {}
    lines = [
        Narrator(APP.catalogue.voices["trinians"], "salt", dealt).line(
            outcome, kind, attacker="A", target="B", weapon="w"
        )
        for _ in range(50)
    ]
    assert len(set(lines)) == 50


def test_a_short_deck_never_repeats_back_to_back():
    voice = Narrator(APP.catalogue.voices["trinians"], "salt", {})
    lines = [voice.line("paused") for _ in range(40)]
    assert all(line != following for line, following in pairwise(lines))
