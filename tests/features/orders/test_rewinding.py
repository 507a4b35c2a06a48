"""What a rewind does to a player's standing attack and her words."""

import pytest

from tests.support.openings import BOTH_HOLD, HOLD, fight

pytestmark = pytest.mark.slow

UNTIL_HURT = 'alice: /orders keep-attacking:"Thug 1" until:hurt\n'
MISSES = f"! dice 1 1 1 1 | 1\nbob: {HOLD}\n"
FELLS = f"! dice 6 6 6 6 | 1\nbob: {HOLD}\n"
WOUND = "gm: /gm set character:Morag wound:battered\n"
STOP = "alice: /orders clear:keep-attacking\n"


@pytest.mark.parametrize(
    ("since", "target"),
    [
        (MISSES + WOUND, "Thug 1"),
        (MISSES + WOUND + BOTH_HOLD * 3, "Thug 1"),
        (FELLS, "Thug 1"),
        (FELLS + FELLS, "Thug 1"),
        (MISSES + 'alice: /orders keep-attacking:"Thug 2" until:hurt\n' + MISSES + WOUND, "Thug 2"),
        (FELLS + STOP, None),
        (MISSES + STOP + BOTH_HOLD + WOUND, None),
        (MISSES + "gm: /npc add name:Dragon\nalice: /orders keep-attacking:Dragon\n", None),
    ],
)
async def test_she_is_left_with_the_standing_attack_that_she_last_chose(table, since, target):
    await table.play(fight() + UNTIL_HURT + since + "gm: /gm rewind character:Morag round:1")
    listed = [line for line in (await table.play("alice: /orders")).private.splitlines() if "Every round" in line]
    wanted = f"- Every round, foe after foe until badly hurt: attack {target} with the hockey stick"
    assert listed == ([wanted] if target else [])


async def test_one_whose_order_and_words_both_go_is_pinged_once_and_told_why_first(table):
    await table.play(fight() + BOTH_HOLD * 2 + 'bob: /attack target:"Thug 1" text:Twang')
    step = await table.play("gm: /gm rewind character:Morag round:1")
    assert [post.pings for post in step.posts if post.pings] == [["bob"]]
    assert step.public.index("Back to round 1") < step.public.index("Prudence’s player: words of yours")
    assert table.messages()[-1].buttons == ["Resume"]
    assert "Twang" in (await table.play("bob: [Read my words]")).private
