"""The bot's process for the soak. It is forked with its imports done, so that a restart is quick."""

import asyncio
import multiprocessing
import os
import sys

from tests.support.standin import launch
from tests.support.standin.process import INHERITED

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["bot.cli", "bot.client", "aiosqlite", "sqlalchemy.dialects.sqlite", __name__])


def blind():
    """Never looks in the history, and so posts twice."""
    from bot.delivery import sending

    async def find(*_):
        return None

    sending.find = find


def careless():
    """Strikes some posts off unsent."""
    from bot.delivery import sending

    real = sending.send

    async def send(channel, post, *rest):
        return None if "remark" in post.text else await real(channel, post, *rest)

    sending.send = send


def backwards():
    """Sends the newest first."""
    from bot.store.queries import outbox

    real = outbox.queue

    async def queue(connection, channel):
        rows, messages = await real(connection, channel)
        return rows[::-1], messages

    outbox.queue = queue


def boastful():
    """Confirms what it has not stored."""
    from bot.referee.referee import Referee
    from bot.voice.messages import Reply

    real = Referee.write

    async def write(self, call, work, **how):
        return Reply("Said.") if call.label == "/gm say" else await real(self, call, work, **how)

    Referee.write = write


PLANTS = {plant.__name__: plant for plant in (blind, careless, backwards, boastful)}


def _live(port, folder, settings, plant):
    os.chdir(folder)
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    os.environ.clear()
    os.environ.update(inherited | settings)
    log = os.open("bot.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    if plant:
        PLANTS[plant]()
    launch.main(port, "run")


async def start(port, folder, settings, plant=None):
    """Its output is added to bot.log in `folder`."""
    process = FORKS.Process(target=_live, args=(port, folder, settings, plant), daemon=True)
    await asyncio.to_thread(process.start)
    return process
