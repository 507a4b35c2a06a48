"""Games to fill a database with, and ways to look inside one."""

import os
import shutil
import socket
import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.app import APP
from bot.features.fights import fights
from bot.features.npcs import adding
from bot.referee.referee import Referee
from bot.referee.request import Request
from bot.store import schema
from bot.store.database import Database
from bot.store.tables import metadata

ROOT = Path(__file__).parents[2]
GUILD, CHANNEL, GM = 2**60 + 1, 2**60 + 2, 2**60 + 3
FIGHT = """
gm: /fight start
alice: /character create name:Morag team-sports:3 weapon:"hockey stick"
alice: /fight join
gm: /npc add name:Thug tactic:manual
gm: /fight begin
"""

needs_postgres = pytest.mark.skipif(
    not os.environ.get("HEADMISTRESS_TEST_POSTGRES"), reason="HEADMISTRESS_TEST_POSTGRES names no server"
)


def referee_of(database):
    return Referee(database, APP.catalogue, APP.hooks, time.time)


def call(key=None, channel=CHANNEL):
    return Request(key or uuid.uuid4().hex, GUILD, channel, channel, GM)


async def start(referee, key=None, channel=CHANNEL, name=None):
    return await referee.write(call(key, channel), lambda ctx: fights.start(ctx, name, "brisk", "24h", {}))


async def add_enemy(referee, name, key=None, channel=CHANNEL):
    return await referee.write(call(key, channel), lambda ctx: adding.add(ctx, name, options={}))


async def enemies(referee, channel=CHANNEL):
    async def names(ctx):
        return sorted(combatant.name for combatant in ctx.scene.live.present)

    return await referee.query(call(channel=channel), names)


async def with_a_fight(url):
    async with await Database(str(url)).open() as database:
        await start(referee_of(database))
        await add_enemy(referee_of(database), "Thug")


async def contents(url):
    """Every row of every table but the bot's own notes."""
    async with Database(str(url)) as database, database.reading() as connection:
        return {
            table.name: [tuple(row) for row in await connection.execute(select(table).order_by(*table.primary_key))]
            for table in metadata.sorted_tables
            if table.name != "notes"
        }


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def spoil(path):
    """Overwrites the first page of the fights' table."""
    [(page,)] = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'fights'")
    [(size,)] = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def add_migration(monkeypatch, folder, *statements):
    """Makes this a later version of the bot, whose one new migration runs these lines."""
    later = shutil.copytree(schema.MIGRATIONS, folder / "later")
    head = (
        f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = '9000', {schema.revisions()[0]!r}"
    )
    body = "".join(f"    {line}\n" for line in statements)
    (later / "versions" / "9000_later.py").write_text(f"{head}\ndef upgrade():\n{body}")
    monkeypatch.setattr(schema, "MIGRATIONS", later)


def shut_port():
    """A loopback socket of the test's own that is bound but not listening, and so refuses connections."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder
