import os
import resource
import shutil
import sys

import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import IntegrityError

from bot.errors import StoreError
from bot.store.database import Database, last_heartbeat
from bot.store.queries import games, metadata
from tests.support.store_worker import Worker
from tests.support.stores import add_enemy, contents, enemies, needs_postgres, referee_of, shut_port, sql, with_a_fight

pytestmark = pytest.mark.slow


async def refusal(url):
    with pytest.raises(StoreError) as raised:
        await Database(str(url)).open()
    return str(raised.value)


@pytest.mark.durable
async def test_a_new_file_is_made_with_its_folders_and_commits_durably(tmp_path):
    async with await Database(str(tmp_path / "a" / "100% b?.db")).open() as database, database.writing() as connection:
        settings = [
            (await connection.exec_driver_sql(f"PRAGMA {name}")).scalar()
            for name in ("journal_mode", "synchronous", "foreign_keys", "fullfsync")
        ]
    assert settings == ["wal", 2, 1, 1]
    assert (tmp_path / "a" / "100% b?.db").is_file()


async def test_a_second_bot_is_refused_by_any_name_until_the_first_closes(file):
    alias = file.with_name("alias.db")
    alias.symlink_to(file)
    async with await Database(str(file)).open():
        assert "Another Headmistress is already using" in await refusal(file)
        assert "Another Headmistress is already using" in await refusal(alias)
    async with await Database(str(alias)).open() as database:
        assert await database.revision()


async def test_a_killed_bot_leaves_its_file_free_and_its_commands_in_it(file):
    async with Worker(file) as first:
        await first.do(["open"])
        await first.do(["start"])
        await first.do(["add", "Thug"])
        assert "Another Headmistress" in await refusal(file)
        first.process.kill()
    async with await Database(str(file)).open() as database:
        assert await enemies(referee_of(database)) == ["Thug"]


async def test_a_database_from_a_newer_version_is_left_alone(database, database_url):
    async with database.writing() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    await database.close()
    assert "newer Headmistress" in await refusal(database_url)
    async with database.reading() as connection:
        assert (await connection.exec_driver_sql("SELECT * FROM alembic_version")).all() == [("9999",)]


@pytest.mark.parametrize("kind", ["not a database", "another program"])
async def test_somebody_else_s_file_is_refused_and_not_touched(file, kind):
    if kind == "another program":
        sql(file, "CREATE TABLE bookmarks (url)")
    else:
        file.write_text("Dear parents,\n" * 100)
    before = file.read_bytes()
    # Twice, since a refusal must let go of the file.
    assert kind in await refusal(file)
    assert kind in await refusal(file)
    assert file.read_bytes() == before


async def test_a_path_that_cannot_be_a_file_is_explained(file):
    assert "is a folder" in await refusal(file.parent)
    file.touch()
    assert "cannot be opened" in await refusal(file / "under.db")


async def test_asking_for_a_heartbeat_creates_nothing(file):
    assert await last_heartbeat(str(file)) is None
    assert not list(file.parent.iterdir())


@pytest.mark.parametrize("protected", ["file", "folder"])
async def test_a_read_only_database_is_refused_at_the_start(file, protected):
    # Root may write anything, unless it gives that up.
    through = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    if through and not shutil.which("setpriv"):
        pytest.skip("Nothing is read-only to root")
    await with_a_fight(file)
    before = file.read_bytes()
    (file if protected == "file" else file.parent).chmod(0o555)
    try:
        async with Worker(file, through=through) as worker:
            [answer] = await worker.do(["open"])
    finally:
        file.parent.chmod(0o700)
    assert answer.startswith("StoreError") and "read-only" in answer
    assert file.read_bytes() == before


async def test_a_disk_that_fills_while_the_tables_are_made_leaves_none(file):
    def cramp():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    async with Worker(file, preexec_fn=cramp, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}) as worker:
        [answer] = await worker.do(["open"])
    assert answer.startswith("StoreError") and "disk may be full" in answer
    assert sql(file, "SELECT name FROM sqlite_master") == []
    await with_a_fight(file)


async def test_a_command_that_fills_the_disk_changes_nothing_and_works_once_there_is_room(file):
    async def allow(pages):
        async with database.writing() as connection:
            await connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")

    await with_a_fight(file)
    async with await Database(str(file)).open() as database:
        await allow(1)
        with pytest.raises(StoreError, match="disk may be full") as raised:
            for number in range(50):
                before = await contents(file)
                await add_enemy(referee_of(database), f"Thug {number}")
        assert str(file) not in str(raised.value)
        assert await contents(file) == before
        await allow(100_000)
        await add_enemy(referee_of(database), "Inspector")
        assert "Inspector" in await enemies(referee_of(database))


async def test_a_bug_is_not_blamed_on_the_disk_and_its_error_holds_no_player_s_words(database):
    with pytest.raises(IntegrityError) as raised:
        async with database.writing() as connection:
            await games.add_character(connection, "no such campaign", "morag", 1, "her secret")
    assert "her secret" not in str(raised.value)


async def test_without_asyncpg_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    with pytest.raises(StoreError, match=r"\.\[postgres\]"):
        Database("postgresql://head:ginger@127.0.0.1/school")


@pytest.mark.parametrize(
    ("options", "reason"),
    [("", "cannot be reached"), ("?password=ginger", "cannot be reached"), ("?colour=red", "not understood")],
)
async def test_a_server_that_cannot_be_used_is_explained_without_the_password(options, reason):
    with shut_port() as port:
        said = await refusal(f"postgresql://head:ginger@127.0.0.1:{port.getsockname()[1]}/school{options}")
    assert reason in said and "head@127.0.0.1" in said and "ginger" not in said


@needs_postgres
@pytest.mark.parametrize(
    ("wrong", "reason"), [({"username": "matron"}, "rejected the user"), ({"database": "gym"}, "no such database")]
)
async def test_a_server_s_refusal_is_explained(database_url, wrong, reason):
    url = make_url(database_url).set(password=make_url(database_url).password or "ginger", **wrong)
    said = await refusal(url.render_as_string(hide_password=False))
    assert reason in said and url.password not in said


@needs_postgres
async def test_a_read_only_server_is_refused_at_the_start(database, database_url):
    async with database.writing() as connection:
        await connection.exec_driver_sql(f"ALTER DATABASE {database.url.database} SET default_transaction_read_only=on")
    assert "server is read-only" in await refusal(database_url)


@needs_postgres
async def test_a_connection_lost_in_a_command_changes_nothing_and_the_next_command_works(database):
    with pytest.raises(StoreError, match="cannot be reached"):
        async with database.writing() as connection:
            await metadata.put(connection, "motto", "lost")
            await connection.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
    async with database.writing() as connection:
        assert await metadata.get(connection, "motto") is None
