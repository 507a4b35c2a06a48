"""No rule goes untested."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from rules.games import GAMES


def sources(key):
    return "".join(path.read_text(encoding="utf-8") for path in (Path(__file__).parent / key).glob("test_*.py"))


@pytest.mark.parametrize("key", GAMES)
def test_every_rule_number_is_named_by_a_test(key):
    named = {word for name in re.findall(r"^def (test_\w+)", sources(key), re.MULTILINE) for word in name.split("_")}
    rules = import_module(f"tests.rules.{key}.moves").RULES
    assert rules
    assert [rule for rule in rules if rule.lower() not in named] == []


@pytest.mark.parametrize("key", GAMES)
def test_every_house_rule_is_set_by_a_test(key):
    assert [name for name in GAMES[key].house_rules if f'"{name}"' not in sources(key)] == []
