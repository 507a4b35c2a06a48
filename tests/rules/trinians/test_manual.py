"""The rules page keeps up with the code."""

import re
from pathlib import Path

from rules.games import GAMES
from tests.rules.trinians.moves import RULES

PAGE = (Path(__file__).parents[3] / "docs" / "games" / "trinians.md").read_text(encoding="utf-8")


def test_the_page_has_every_rule_in_order():
    assert re.findall(r"^### (T\d+) ", PAGE, re.MULTILINE) == RULES


def test_the_page_gives_each_house_rule_with_its_default():
    listed = dict(re.findall(r"^\| `([a-z-]+)` \| `(\w+)` \|", PAGE, re.MULTILINE))
    assert listed == {name: str(rule.default).lower() for name, rule in GAMES["trinians"].house_rules.items()}
