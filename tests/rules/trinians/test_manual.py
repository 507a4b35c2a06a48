"""The rules page keeps up with the code."""

import re
from pathlib import Path

from rules.games import GAMES
from tests.rules.trinians.moves import RULES

PAGE = (Path(__file__).parents[3] / "docs" / "games" / "trinians.md").read_text(encoding="utf-8")


def test_the_page_has_every_rule_in_order():
    assert re.findall(r"^### (T\d+) ", PAGE, re.MULTILINE) == RULES


def test_the_page_names_each_house_rule_beside_the_rule_that_it_changes():
    assert [name for name in GAMES["trinians"].house_rules if f"(`{name}`)" not in PAGE] == []
