"""`python -m tests.support.store_worker URL` is another bot's store. It does each job on stdin, and answers in JSON."""

import asyncio
import json
import sys

from bot.errors import StoreError
from bot.store.database import Database
from tests.support.stores import ROOT, add_enemy, referee_of, start


class Worker:
    def __init__(self, url, *, through=(), **options):
        self._command, self._options = (*through, sys.executable, "-m", __name__, str(url)), options

    async def __aenter__(self):
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            *self._command, cwd=ROOT, stdin=pipe, stdout=pipe, **self._options
        )
        assert await self._answer() == "ready"
        return self

    async def __aexit__(self, *_):
        self.process.stdin.close()
        await self.process.wait()

    async def do(self, *jobs):
        """They run at once. A job is a name from `do_job`, then its arguments."""
        self.process.stdin.write(json.dumps(jobs).encode() + b"\n")
        return await self._answer()

    async def _answer(self):
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), 120))


async def do_job(database, job, *arguments):
    try:
        if job == "open":
            await database.open()
            return "open"
        reply = await {"start": start, "add": add_enemy}[job](referee_of(database), *arguments)
        return "refused" if reply.refused else reply.text
    except StoreError as error:
        return f"StoreError: {error}"


async def _serve(url):
    async with Database(url) as database:
        print('"ready"', flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(await asyncio.gather(*(do_job(database, *job) for job in json.loads(line)))), flush=True)


if __name__ == "__main__":
    asyncio.run(_serve(sys.argv[1]))
