"""Each rule number and house rule has a test that asserts something and really runs the game."""

import ast
import inspect
import sys
from functools import cache
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest

from rules.games import GAMES
from rules.scene import Scene

pytestmark = pytest.mark.slow

RULE_NUMBERS = [(key, rule) for key in GAMES for rule in import_module(f"tests.rules.{key}.moves").RULES]
HOUSE_RULES = [(key, name) for key in GAMES for name in GAMES[key].house_rules]


@cache
def game_tests(key):
    """The test functions in the game's folder, except any that may be skipped or fail."""
    paths = sorted((Path(__file__).parent / key).glob("test_*.py"))
    modules = [import_module(f"tests.rules.{key}.{path.stem}") for path in paths]
    tests = [test for module in modules for name, test in vars(module).items() if name.startswith("test_")]
    return [test for test in tests if not marks(test, "skip", "skipif", "xfail")]


def marks(test, *names):
    return [mark for mark in getattr(test, "pytestmark", []) if mark.name in names]


def cases(test):
    """The keyword arguments of each of the test's parametrised runs."""
    axes = []
    for mark in marks(test, "parametrize"):
        names, rows = mark.args
        if isinstance(names, str) and "," in names:
            names = names.replace(",", " ").split()
        axes.append([{names: row} if isinstance(names, str) else dict(zip(names, row, strict=True)) for row in rows])
    return [{name: value for part in parts for name, value in part.items()} for parts in product(*axes)]


def asserts_something(test):
    nodes = ast.walk(ast.parse(inspect.getsource(test)))
    return any(isinstance(node, ast.Assert) and not isinstance(node.test, ast.Constant) for node in nodes)


def returns_during(test, arguments):
    """Run the test, and return (frame, value) for each return from a Python function."""
    returns = []

    def note(frame, event, value):
        if event == "return":
            returns.append((frame, value))

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        test(**arguments)
    finally:
        sys.setprofile(previous)
    return returns


def is_in_game(frame, key):
    return frame.f_globals.get("__name__", "").startswith(f"rules.{key}.")


def runs_game(test, key):
    return any(is_in_game(frame, key) for case in cases(test) for frame, _ in returns_during(test, case))


def plays_with_changed(test, key, name):
    """Whether the game's own code reads the house rule during the test, and gets something other than its default."""
    return any(
        frame.f_code is Scene.house.__code__
        and frame.f_locals["name"] == name
        and value != GAMES[key].house_rules[name].default
        and is_in_game(frame.f_back, key)
        for case in cases(test)
        for frame, value in returns_during(test, case)
    )


@pytest.mark.parametrize("key", GAMES)
def test_every_game_lists_its_rule_numbers(key):
    assert key in dict(RULE_NUMBERS)


@pytest.mark.parametrize(("key", "rule"), RULE_NUMBERS)
def test_a_rule_has_a_test_that_runs_the_game_and_asserts(key, rule):
    named = [test for test in game_tests(key) if rule.lower() in test.__name__.split("_")]
    assert any(asserts_something(test) and runs_game(test, key) for test in named), (
        f"No test named for {rule} both asserts something and runs code in rules/{key}."
    )


@pytest.mark.parametrize(("key", "name"), HOUSE_RULES)
def test_a_house_rule_has_a_test_that_plays_with_it_changed(key, name):
    naming = [test for test in game_tests(key) if f'"{name}"' in inspect.getsource(test)]
    assert any(asserts_something(test) and plays_with_changed(test, key, name) for test in naming), (
        f"No test both asserts something and makes rules/{key} read {name} at another value than its default."
    )


def test_a_hollow_test_does_not_count():
    for hollow in (_empty, _asserts_a_constant):
        assert not asserts_something(hollow)
    assert not runs_game(_asserts_without_playing, "trinians")
    assert not plays_with_changed(_asserts_without_playing, "trinians", "morale")


def _empty():
    pass


def _asserts_a_constant():
    assert True


def _asserts_without_playing():
    assert "morale" in GAMES["trinians"].house_rules
