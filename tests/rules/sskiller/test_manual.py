"""The rules page keeps up with the code."""

import re
from pathlib import Path

from rules.games import GAMES
from rules.sskiller import damage
from tests.rules.sskiller.moves import RULES

PAGE = (Path(__file__).parents[3] / "docs" / "games" / "sskiller.md").read_text(encoding="utf-8")


def test_the_page_has_every_rule_in_order():
    assert re.findall(r"^### (K\d+) ", PAGE, re.MULTILINE) == RULES


def test_the_page_names_each_house_rule_beside_the_rule_that_it_changes():
    assert [name for name in GAMES["sskiller"].house_rules if f"(`{name}`)" not in PAGE] == []


def test_the_page_gives_the_lowest_roll_for_each_result_on_each_row():
    def lowest(row, result):
        return next((str(total) for total in range(3, 19) if damage.look_up(row, total) == result), "–")

    for row in range(21):
        assert f"| {row} | {' | '.join(lowest(row, result) for result in 'NSWIKD')} |" in PAGE
