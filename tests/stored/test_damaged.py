"""A damaged row in an older database costs only what it cost before the upgrade."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.offline.table import Table
from bot.store.database import Database

HERE = Path(__file__).parent
ON_THE_MOOR = "state LIKE '%Treebow%'"
ITS_LAST_STEP = f"id = (SELECT max(id) FROM records WHERE fight_id = (SELECT id FROM fights WHERE {ON_THE_MOOR}))"


def changed(tmp_path, name, *statement):
    file = shutil.copytree((HERE / name).parent, tmp_path / "copy") / Path(name).name
    with closing(sqlite3.connect(file)) as database, database:
        assert not statement or database.execute(*statement).rowcount
    return file


@pytest.mark.parametrize("name", [str(path.relative_to(HERE)) for path in sorted(HERE.glob("*/*.db"))])
async def test_nothing_in_a_sound_database_is_taken_for_damage(tmp_path, caplog, name):
    async with await Database(str(changed(tmp_path, name))).open():
        assert [record.message for record in caplog.records if record.levelname == "WARNING"] == []


@pytest.mark.parametrize(
    "damage",
    [
        f"UPDATE records SET events = '[{{' WHERE {ITS_LAST_STEP}",
        f"UPDATE records SET told = '[]' WHERE {ITS_LAST_STEP}",
        f"UPDATE records SET undo = x'00' WHERE {ITS_LAST_STEP}",
        f"""UPDATE fights SET state = '{{"fight":null}}' WHERE {ON_THE_MOOR}""",
        f"UPDATE fights SET office = json_set(office, '$.call', json('{{\"round\":1}}')) WHERE {ON_THE_MOOR}",
    ],
    ids=["events", "passages", "undo", "state", "prompt"],
)
async def test_the_other_campaign_plays_on_and_the_host_is_told(tmp_path, caplog, damage):
    async with Table(changed(tmp_path, "format-2/games.db", damage), seed=2) as table:
        assert "is damaged" in caplog.text
        assert (await table.play("alice: [Attack]\nalice: [Thug]")).fight["round"] == 3


async def test_the_later_part_of_a_long_quotation_in_a_prompt_keeps_its_author(tmp_path):
    """Long prose was cut into several cards, and only the last of them stayed with the prompt."""
    card = json.dumps([{"text": "> MEDLAR two", "colour": 1, "speaker": "Prudence"}, {"text": "> Whose?", "colour": 1}])
    file = changed(
        tmp_path, "format-2/waiting.db", "UPDATE fights SET office = json_set(office, '$.call.cards', json(?))", [card]
    )
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(r"UPDATE records SET told = replace(told, '> MEDLAR two', '> First.\n> MEDLAR two')")
        [(bob,)] = database.execute("SELECT DISTINCT user_id FROM records WHERE label = 'the making of Prudence'")
    await (await Database(str(file)).open()).close()
    with closing(sqlite3.connect(file)) as database:
        [(office,)] = database.execute("SELECT office FROM fights WHERE state LIKE '%Prudence%'")
    passages = [one for section in json.loads(office)["prompt"]["results"] for one in section["passages"]]
    assert [(one["words"], one["author"]) for one in passages] == [("> MEDLAR two", bob)]
