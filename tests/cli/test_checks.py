import re
import time
import tomllib

import pytest

from bot.cli import checkup
from bot.cli.health import OVERDUE
from bot.offline.table import Table
from bot.referee.timing.timer import HEARTBEAT
from bot.settings import Settings
from bot.store.database import Database
from bot.store.queries import metadata
from tests.support.standin.process import BotProcess
from tests.support.standin.server import TOKEN, StandIn
from tests.support.stores import CHANNEL, GUILD, ROOT, add_migration, shut_port, spoil, sql, with_a_fight

pytestmark = pytest.mark.slow

LATE = OVERDUE + 60


def faults(result):
    found = [line for line in result.output.splitlines() if line.startswith("FAULT")]
    assert result.exit_code == bool(found)
    return "\n".join(found)


async def test_the_version_is_the_project_s(headmistress):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (await headmistress("--version")).output == f"headmistress {version}\n"


@pytest.mark.parametrize(
    ("ages", "settings", "said"),
    [
        ({}, {}, "yet to connect"),
        ({"0/1": HEARTBEAT + 60}, {}, "Healthy"),
        ({"0/1": LATE}, {}, "last connected to Discord 21 minutes ago"),
        ({"0/1": LATE, "0/2": 0, "1/2": 0}, {}, "Healthy"),
        ({"0/2": 0}, {}, "Shard 1 of 2 has yet"),
        ({"0/2": 0, "1/2": LATE}, {}, "Shard 1 of 2 was last"),
        ({"0/2": 0, "1/2": LATE}, {"shard_count": 2, "shard_ids": 0}, "Healthy"),
        ({"0/2": 0, "1/2": LATE}, {"shard_count": 2, "shard_ids": 1}, "Shard 1 of 2 was last"),
    ],
)
async def test_health_follows_the_heartbeats_of_this_process_s_shards(headmistress, database_url, ages, settings, said):
    async with await Database(database_url).open() as database:
        async with database.writing() as connection:
            for shard, age in ages.items():
                await metadata.beat(connection, shard, int(time.time()) - age)
        result = await headmistress("health", database_url=database_url, **settings)
    assert said in result.output and result.exit_code == (said != "Healthy")


async def test_the_tools_work_beside_the_real_process_and_notice_its_death(headmistress, tmp_path):
    async with StandIn() as discord, BotProcess(discord, "run", cwd=tmp_path, env={"DISCORD_TOKEN": TOKEN}) as bot:
        await bot.ready()
        await bot.until(lambda: sql(tmp_path / "headmistress.db", "SELECT * FROM notes WHERE key LIKE 'heartbeat%'"))
        assert (await headmistress("health")).exit_code == 0
        assert "The bot is connected" in (await headmistress("doctor", token=TOKEN)).output
        assert (await headmistress("backup", "then.db")).exit_code == 0
        assert (await headmistress("restore", "then.db")).exit_code == 1
        await bot.kill()
    dead = await headmistress("health")
    assert dead.exit_code == 1 and "No bot is running" in dead.output
    assert (await headmistress("restore", "then.db")).exit_code == 0


async def test_before_the_first_run_the_checks_create_nothing(headmistress, tmp_path):
    assert (await headmistress("health")).exit_code == 1
    result = await headmistress("doctor", token=TOKEN)
    assert not faults(result) and "is new" in result.output and TOKEN not in result.output
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("token", "said"), [("", "no token"), ("123456", "not shaped"), ("Bot a.b.c", "not shaped")])
async def test_the_doctor_finds_a_missing_or_mistaken_token(headmistress, token, said):
    assert said in faults(await headmistress("doctor", token=token))


async def test_the_doctor_reads_the_env_file_and_notices_a_misspelt_setting(headmistress, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\nHEADMISTRESS_DATABSE_URL=school.db\n")
    result = await headmistress("doctor")
    assert not faults(result)
    assert "HEADMISTRESS_DATABSE_URL is not a setting. The nearest is HEADMISTRESS_DATABASE_URL." in result.output


@pytest.mark.parametrize("wrong", [{"flood_limit": "lots"}, {"shard_ids": "0"}, {"shard_count": 2, "shard_ids": "2"}])
async def test_a_wrong_setting_is_named(headmistress, wrong):
    result = await headmistress("doctor", **wrong)
    assert result.exit_code == 1 and list(wrong)[-1].upper() in result.output


def test_a_shard_that_is_named_twice_is_run_once():
    assert Settings(shard_count=2, shard_ids="1, 1", _env_file=None).shard_ids == [1]


async def test_the_doctor_counts_the_games_and_points_at_stuck_posts(headmistress, database_url):
    await with_a_fight(database_url)
    fresh = await headmistress("doctor", token=TOKEN, database_url=database_url)
    assert "1 campaign, 0 characters, 1 live fight." in fresh.output and "No posts are stuck" in fresh.output
    async with Database(database_url) as database, database.writing() as connection:
        await connection.exec_driver_sql("UPDATE posts SET at = at - 7200")
    stuck = await headmistress("doctor", token=TOKEN, database_url=database_url)
    assert re.search(rf"posts stuck, the first written 2 hours.*/{GUILD}/{CHANNEL}", stuck.output)
    assert not faults(stuck)


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (spoil, "damaged"),
        (lambda file: sql(file, "DELETE FROM campaigns"), "has no campaign"),
        (lambda file: file.write_text("Dear parents," * 99), "not a database"),
        (lambda file: sql(file, "UPDATE alembic_version SET version_num = '9999'"), "newer Headmistress"),
        (lambda file: (file.unlink(), file.mkdir()), "cannot be a file"),
    ],
)
async def test_the_doctor_finds_a_bad_database(headmistress, file, harm, said):
    await with_a_fight(file)
    harm(file)
    assert said in faults(await headmistress("doctor", token=TOKEN))


async def test_the_doctor_tells_of_an_upgrade_without_making_it(headmistress, file, tmp_path, monkeypatch):
    await with_a_fight(file)
    before = file.read_bytes()
    add_migration(monkeypatch, tmp_path, "op.drop_table('posts')")
    assert "upgrades it to 9000" in (await headmistress("doctor", token=TOKEN)).output
    assert file.read_bytes() == before


async def test_the_doctor_names_the_fonts_to_install(headmistress, monkeypatch):
    monkeypatch.setattr(checkup.fonts, "face_for", lambda letter: letter != "桜")
    monkeypatch.setattr(checkup.fonts, "SHAPING", False)
    assert "apt install fonts-noto-cjk libfribidi0\n" in (await headmistress("doctor", token=TOKEN)).output


@pytest.mark.parametrize("command", ["doctor", "health", "backup"])
async def test_a_server_that_is_down_is_reported_without_its_password(headmistress, command):
    with shut_port() as port:
        url = f"postgresql://head:ginger@127.0.0.1:{port.getsockname()[1]}/school"
        result = await headmistress(command, token=TOKEN, database_url=url)
    assert result.exit_code == 1 and "cannot be reached" in result.output and "ginger" not in result.output


def test_the_example_settings_name_every_setting():
    example = (ROOT / ".env.example").read_text()
    for name in Settings.model_fields:
        variable = "DISCORD_TOKEN" if name == "token" else f"HEADMISTRESS_{name.upper()}"
        assert variable in example


async def test_the_doctor_names_a_fight_that_cannot_be_read(headmistress, file):
    async with Table(file, seed=1) as table:
        await table.play("gm: /fight start")
        assert "Every fight can be read" in (await headmistress("doctor", token="a.b.c")).output
        sql(file, "UPDATE fights SET state = 'scribble'")
        done = await headmistress("doctor", token="a.b.c")
        assert done.exit_code == 1
        assert f"/{table.guild_id}/{table.channel_id}" in done.output
