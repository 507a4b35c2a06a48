"""A database of the first format opens whole and plays on. Never write those files again."""

import shutil
from pathlib import Path

import pytest

from bot.offline.table import Table
from bot.store.tables import FORMAT
from tests.support.exports import export, verify
from tests.support.openings import faces

HERE = Path(__file__).parent
HOUR = 3600


@pytest.fixture
async def stored(tmp_path):
    async with Table(shutil.copytree(HERE / "format-1", tmp_path / "copy") / "games.db", seed=2) as table:
        yield table


def test_every_format_has_a_stored_database():
    assert {path.parent.name for path in HERE.glob("*/games.db")} == {f"format-{n + 1}" for n in range(FORMAT)}


async def test_a_waiting_attack_is_answered_by_its_old_button(stored):
    step = await stored.play("bob: /fight status")
    assert (step.fight["round"], step.fight["phase"], step.fight["waiting_on"]) == (1, "resolve", ["Prudence"])
    assert {name: (sheet["wound"], sheet["willpower"]) for name, sheet in step.characters.items()} == {
        "Morag": ("none", 9),
        "Prudence": ("none", 10),
        "Zoë": ("none", 10),
        "Thug 1": ("trashed", 1),
        "Thug 2": ("battered", 2),
        "Thug 3": ("none", 3),
        "Thug 4": ("none", 3),
    }
    assert "attack Thug 2 with the catapult" in (await stored.play("bob: /orders")).private
    await stored.play("! dice 6 | 1\nbob: [Dodge]")
    assert "= 2 against dodge 1d6 **6** = 1" in await faces(stored)


async def test_a_waiting_action_goes_off(stored):
    step = await stored.play("! channel moor\nbob: /fight status")
    assert (step.fight["round"], step.fight["waiting_on"]) == (2, ["Fern"])
    assert step.characters["Treebow"]["lives"] == 6
    await stored.play("gm: /gm sskiller place character:Troll position:0\ngm: /gm sskiller trigger character:Treebow")
    assert "sword 12: rolled" in await faces(stored)
    assert (await stored.play('bob: /attack target:"Goblin 2"')).fight["round"] == 3


async def test_the_deadlines_still_fall_due(stored):
    await stored.play("! channel moor")
    assert (await stored.wait(23 * HOUR)).fight["round"] == 2
    assert (await stored.wait(2 * HOUR)).fight["round"] == 3


@pytest.mark.parametrize(("channel", "waiting"), [("general", "Morag"), ("moor", "Treebow")])
async def test_the_last_command_can_be_undone(stored, channel, waiting):
    step = await stored.play(f"! channel {channel}\ngm: /gm undo")
    assert step.fight["waiting_on"] == [waiting]
    assert not any(sheet["down"] for sheet in step.characters.values())


@pytest.mark.parametrize(("channel", "who"), [("general", "Morag"), ("moor", "Treebow")])
async def test_a_rewind_and_undo_pass_from_new_records_into_old(stored, channel, who):
    start = await stored.play(f"! channel {channel}\ngm: /gm view")
    await stored.play("gm: /gm skip\ngm: /gm skip")
    step = await stored.play(f"gm: /gm rewind character:{who} round:1")
    assert (step.fight["round"], step.fight["paused"]) == (1, True)
    step = await stored.play("gm: /gm undo\ngm: /gm undo\ngm: /gm undo")
    assert (step.fight, step.characters) == (start.fight, start.characters)
    assert (await stored.play("gm: /gm undo")).fight["waiting_on"] == [who]


@pytest.mark.parametrize(("channel", "prose"), [("general", "Give me back my"), ("moor", "Mind your head.")])
async def test_the_record_is_whole_and_its_dice_check(stored, tmp_path, channel, prose):
    await stored.play(f"! channel {channel}\ngm: /gm skip\ngm: /fight end")
    assert prose in (exported := await export(stored))
    assert verify(tmp_path, exported).exit_code == 0


async def test_posts_that_were_waiting_arrive_once(tmp_path):
    """waiting.db was stopped with two posts in its outbox. Discord had taken the first, but its answer was lost."""
    async with Table(shutil.copytree(HERE / "format-1", tmp_path / "copy") / "waiting.db", seed=2) as table:
        await table.wait(HOUR)
        channel = "\n".join(message.text for message in table.messages())
        assert [channel.count(words) for words in ("Sent, but not struck off.", "Never sent.")] == [1, 1]
        assert (await table.play("alice: [Same again]")).fight["round"] == 3
