import json

import pytest

from bot.offline.script import play_script
from bot.offline.steps import UnexpectedRefusal
from bot.offline.table import Table
from tests.support.openings import DUEL

pytestmark = pytest.mark.slow


@pytest.fixture
def run(tmp_path, capsys):
    def run(script, *, as_json=True, db=None, http_log=None):
        path = tmp_path / "fight.play"
        path.write_bytes(script if isinstance(script, bytes) else script.encode())
        status = play_script(path, as_json=as_json, db=db, seed=1, http_log=http_log)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if as_json else out, err

    return run


def test_each_step_but_dice_and_comments_gives_a_json_line(run):
    status, steps, _ = run(DUEL + "# She swings\n! dice 5 | 1 | 1\nalice: /attack target:Thug\n? says Morag\n! restart")
    assert status == 0
    assert [step["line"] for step in steps] == [1, 2, 3, 4, 5, 8, 10]
    begun, attack, restart = steps[-3:]
    assert list(attack) == ["line", "refused", "dice", "messages", "fight", "characters"]
    assert [name for message in begun["messages"] for name in message["pings"]] == ["alice"]
    assert (attack["dice"], attack["fight"]["round"], attack["characters"]["Thug"]["slaps"]) == ([5, 1, 1], 2, 1)
    assert (restart["fight"], restart["characters"]) == (attack["fight"], attack["characters"])


def test_refusals_are_private_and_the_script_goes_on(run):
    status, steps, _ = run("alice: /fight join\ngm: /fight start pace:gallop\nalice: /attack\ngm: /fight start")
    assert (status, [step["refused"] for step in steps]) == (0, [True, True, True, False])
    assert all([message["private"] for message in step["messages"]] == [True] for step in steps[:3])


@pytest.mark.parametrize(
    "line", ["nonsense", "gm: /dance", "gm: /fight", "gm: /fight dance", "gm: /fight start colour:red", "gm: [Dance]"]
)
def test_a_bad_line_stops_the_script_with_its_number(run, line):
    status, steps, err = run(f"gm: /fight start\n\n{line}\ngm: /fight end")
    assert (status, len(steps)) == (2, 1)
    assert "line 3" in err


def test_a_byte_order_mark_and_windows_line_ends_are_taken(run):
    status, steps, _ = run("\ufeffgm: /fight start\r\n\r\nalice: /character create name:Zoë\r\n")
    assert (status, steps[1]["line"], list(steps[1]["characters"])) == (0, 3, ["Zoë"])


def test_a_script_that_is_missing_or_not_utf8_gets_a_plain_error(run, tmp_path, capsys):
    status, _, err = run("# one\n# Zoë".encode("latin-1"))
    assert status == 2
    assert "line 2: This is not UTF-8" in err
    assert play_script(tmp_path / "lost.play", as_json=True, db=None, seed=None, http_log=None) == 2
    assert "Cannot read" in capsys.readouterr().err


def test_the_http_log_holds_every_request_even_when_the_script_stops(run, tmp_path):
    log = tmp_path / "http.jsonl"
    assert run("gm: /fight start\nnonsense", http_log=log)[0] == 2
    requests = [json.loads(line) for line in log.read_text().splitlines()]
    assert {tuple(request) for request in requests} == {("method", "path", "json")}
    assert {"commands", "callback", "messages"} <= {request["path"].rpartition("/")[2] for request in requests}


def test_the_http_log_never_overwrites_the_script(run, tmp_path):
    assert run(DUEL, http_log=tmp_path / "fight.play")[0] == 2
    assert (tmp_path / "fight.play").read_text() == DUEL


def test_the_same_seed_plays_the_same_fight(run):
    script = DUEL + "alice: /attack target:Thug\n"
    first, second = run(script), run(script)
    assert first[1][-1]["dice"]
    assert first == second


def test_the_printed_fight_shows_names_and_times_and_no_markup(run):
    status, out, _ = run("# The bell rings\n" + DUEL + "! wait 13h\n! restart", as_json=False)
    assert status == 0
    for words in (
        "The bell rings",
        "gm › /fight start",
        "Headmistress",
        "@alice",
        "13 hours later",
        "The bot restarts",
    ):
        assert words in out
    assert not [markup for markup in ("<@", "<t:", "**", "-# ") if markup in out]


async def test_a_second_run_finds_the_thread_its_buttons_and_its_pins(tmp_path):
    async with Table(tmp_path / "school.db", seed=1) as table:
        before = await table.play("! thread Gym\n! wait 2d\n" + DUEL)
        messages, pins, then = table.messages("alice"), table.pins(), table.now
    async with Table(tmp_path / "school.db", seed=1) as table:
        assert (await table.step("! thread Gym")).fight == before.fight
        assert (table.messages("alice"), table.pins()) == (messages, pins)
        assert pins
        assert any(message.buttons for message in messages)
        assert 0 < (table.now - then).total_seconds() < 10
        assert (await table.step("alice: /attack target:Thug")).fight["round"] == 2


async def test_a_table_takes_its_file_as_a_string(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with Table("school.db", seed=1) as table:
        await table.play(DUEL)
    async with Table(tmp_path / "school.db", seed=1) as table:
        assert "Morag" in table.pins()[0].text
        assert not (await table.press("alice", "Attack")).refused


async def test_a_database_carries_on_without_the_file_of_messages(tmp_path):
    async with Table(tmp_path / "school.db", seed=1) as table:
        await table.play(DUEL)
    (tmp_path / "school.db.discord.json").write_text("{")
    async with Table(tmp_path / "school.db", seed=1) as table:
        # A miss, so that the fight cannot end in round 1.
        assert (await table.play("! dice 1 | 1\nalice: /attack target:Thug")).fight["round"] == 2


async def test_days_pass_and_their_deadlines_fire(table):
    await table.play(DUEL)
    then = table.now
    step = await table.step("! wait 5d")
    assert (table.now - then).days == 5
    assert step.fight["paused"]
    assert "alice" in step.pings


async def test_scripted_faces_last_for_one_step_only(table):
    await table.play(DUEL + "! dice 6 6 6 6 6 6 6 6\n! wait 1h")
    assert set((await table.step("alice: /attack target:Thug")).dice) - {6}


@pytest.mark.parametrize("move", ["! thread Gym", "! channel hall", "! post Sports Day", "! server Roedale"])
async def test_each_place_has_its_own_fight(table, move):
    await table.play(DUEL)
    assert (await table.step(move)).fight is None
    step = await table.play("gm: /fight start")
    assert step.fight["phase"] == "setup"
    assert {post.channel_id for post in step.posts} == {table.channel_id}


async def test_play_raises_on_a_refusal_that_was_not_expected(table):
    assert (await table.play("! dm\nalice: /fight join\n? refused")).refused
    with pytest.raises(UnexpectedRefusal, match="Line 1"):
        await table.play("alice: /fight join")
