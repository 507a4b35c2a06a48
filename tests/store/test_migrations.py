import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from bot.errors import StoreError
from bot.store import schema
from bot.store.database import Database
from bot.store.tables import metadata
from tests.support.store_worker import Worker
from tests.support.stores import add_migration, contents, needs_postgres, sql, with_a_fight

ADD_MOTTO = (
    "with op.batch_alter_table('campaigns', recreate='always' if op.get_bind().dialect.name == 'sqlite' else 'auto')"
    " as table: table.add_column(sa.Column('motto', sa.Text))"
)


async def state_of(url):
    async with Database(str(url)) as database, database.reading() as connection:
        columns = await connection.run_sync(lambda sync: inspect(sync).get_columns("campaigns"))
        return await database.revision(), "motto" in [column["name"] for column in columns]


async def test_the_migrations_make_the_tables_that_the_models_describe(database):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        keys = {name: inspect(connection).get_pk_constraint(name)["constrained_columns"] for name in metadata.tables}
        assert keys == {name: table.primary_key.columns.keys() for name, table in metadata.tables.items()}
        return compare_metadata(context, metadata)

    async with database.reading() as connection:
        assert await connection.run_sync(differences) == []


async def test_the_tables_whose_order_matters_never_use_an_id_again(file):
    await with_a_fight(file)
    made = {name for name, text in sql(file, "SELECT name, sql FROM sqlite_master") if "AUTOINCREMENT" in (text or "")}
    assert made == {name for name, table in metadata.tables.items() if table.dialect_options["sqlite"]["autoincrement"]}


async def test_an_upgrade_that_remakes_a_table_keeps_every_row(database_url, tmp_path, monkeypatch):
    await with_a_fight(database_url)
    before = await contents(database_url)
    add_migration(monkeypatch, tmp_path, ADD_MOTTO)
    await (await Database(database_url).open()).close()
    assert await state_of(database_url) == ("9000", True)
    assert await contents(database_url) == before and before["fights"]


async def test_an_upgrade_that_fails_half_way_changes_nothing(database_url, tmp_path, monkeypatch):
    await with_a_fight(database_url)
    before, revision = await contents(database_url), schema.revisions()[0]
    add_migration(monkeypatch, tmp_path, ADD_MOTTO, "op.execute('DELETE FROM records')", "op.drop_table('dormitory')")
    with pytest.raises(StoreError, match="dormitory"):
        await Database(database_url).open()
    assert await state_of(database_url) == (revision, False)
    assert await contents(database_url) == before


async def test_an_upgrade_that_would_orphan_rows_is_not_made(file, tmp_path, monkeypatch):
    await with_a_fight(file)
    before = await contents(file)
    add_migration(monkeypatch, tmp_path, "op.execute('DELETE FROM campaigns')")
    for _ in range(2):
        with pytest.raises(StoreError, match="not upgraded"):
            await Database(str(file)).open()
    assert await contents(file) == before
    assert len(list((tmp_path / "backups").iterdir())) == 1


async def test_a_file_is_backed_up_before_an_upgrade_and_at_no_other_time(file, tmp_path, monkeypatch):
    await with_a_fight(file)
    await (await Database(str(file)).open()).close()
    assert not (tmp_path / "backups").exists()
    before, revision = await contents(file), schema.revisions()[0]
    add_migration(monkeypatch, tmp_path, ADD_MOTTO, "op.execute('DELETE FROM records')")
    for _ in range(2):
        await (await Database(str(file)).open()).close()
    [backup] = (tmp_path / "backups").iterdir()
    assert backup.name == "school-before-9000.db"
    assert await state_of(backup) == (revision, False)
    assert await contents(backup) == before != await contents(file)


async def test_there_is_no_upgrade_without_its_backup(file, tmp_path, monkeypatch):
    await with_a_fight(file)
    (tmp_path / "backups").write_text("A file is in the folder's way.")
    revision = schema.revisions()[0]
    add_migration(monkeypatch, tmp_path, ADD_MOTTO)
    with pytest.raises(StoreError, match="could not be backed up"):
        await Database(str(file)).open()
    assert await state_of(file) == (revision, False)


def test_the_migrations_are_numbered_in_one_line():
    assert [script.revision for script in ScriptDirectory(schema.MIGRATIONS).walk_revisions()] == schema.revisions()


@needs_postgres
async def test_two_processes_can_set_up_one_server_at_once(database_url):
    async with Worker(database_url) as one, Worker(database_url) as other:
        assert await asyncio.gather(one.do(["open"]), other.do(["open"])) == [["open"], ["open"]]
    assert await state_of(database_url) == (schema.revisions()[0], False)


@needs_postgres
async def test_a_process_waits_for_the_one_that_is_migrating(database_url):
    async with Worker(database_url) as other, Database(database_url) as database:
        async with database.migrating() as connection:
            opening = asyncio.create_task(other.do(["open"]))
            held_up = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            while not (await connection.exec_driver_sql(held_up)).scalar():
                assert not opening.done()
        assert await opening == ["open"]
