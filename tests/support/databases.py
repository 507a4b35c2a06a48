"""New databases for tests: empty ones, and copies of one that was migrated once."""

import asyncio
import os
import shutil
import uuid
from contextlib import contextmanager

from sqlalchemy import NullPool, make_url
from sqlalchemy.ext.asyncio import create_async_engine

from bot.store.database import Database


def _run(work):
    # Unlike asyncio.run, this leaves the thread's current loop, which is pytest-asyncio's, alone.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(work)


def migrate(url):
    async def open_and_close():
        await (await Database(url).open()).close()

    _run(open_and_close())


@contextmanager
def new_database(folder, template=None):
    """The URL of a SQLite file, or of a database on the server that HEADMISTRESS_TEST_POSTGRES names.

    It is a copy of the database whose URL is `template`, or else empty.
    """
    server = os.environ.get("HEADMISTRESS_TEST_POSTGRES")
    if not server:
        file = folder / "headmistress.db"
        if template:
            shutil.copyfile(make_url(template).database, file)
        yield f"sqlite+aiosqlite:///{file}"
        return

    async def execute(statement):
        engine = create_async_engine(server, isolation_level="AUTOCOMMIT", poolclass=NullPool)
        async with engine.connect() as connection:
            await connection.exec_driver_sql(statement)

    name = f"test_{uuid.uuid4().hex}"
    _run(execute(f"CREATE DATABASE {name}" + (f" TEMPLATE {make_url(template).database}" if template else "")))
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        _run(execute(f"DROP DATABASE {name} WITH (FORCE)"))
