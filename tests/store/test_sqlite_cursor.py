"""However a statement ends, its connection is fit for the next."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database

NUMBERS = text("SELECT n FROM numbers ORDER BY n")
ADD = text("INSERT INTO numbers VALUES (:n)")


@pytest.fixture
async def database(file):
    async with await Database(f"sqlite+aiosqlite:///{file}").open() as database:
        async with database.writing() as connection:
            await connection.execute(text("CREATE TABLE numbers (n INTEGER PRIMARY KEY)"))
            await connection.execute(ADD, [{"n": n} for n in range(500)])
        yield database


async def test_a_stream_left_half_read_holds_no_old_snapshot(database):
    async with database.reading() as connection, connection.stream(NUMBERS) as rows:
        assert await rows.fetchmany(3) == [(0,), (1,), (2,)]
    async with database.writing() as connection:
        assert (await connection.execute(text("DELETE FROM numbers WHERE n > 1"))).rowcount == 498
    async with database.reading() as connection:
        assert list(await connection.scalars(NUMBERS)) == [0, 1]
    with closing(sqlite3.connect(database.path, timeout=0)) as other:
        is_held_up, *_ = other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not is_held_up


@pytest.mark.parametrize("values", [{"n": 7}, [{"n": 500}, {"n": 7}]])
async def test_a_statement_that_fails_is_rolled_back_and_the_next_succeeds(database, values):
    with pytest.raises(IntegrityError):
        async with database.writing() as connection:
            await connection.execute(ADD, values)
    async with database.writing() as connection:
        assert (await connection.execute(ADD, {"n": 900})).lastrowid == 900
        assert list(await connection.scalars(NUMBERS))[-2:] == [499, 900]
