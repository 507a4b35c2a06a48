"""However the table stops, the channel is there next time."""

import asyncio
import json
import shutil
import signal
import sys
from urllib.parse import urldefrag

import aiohttp
import pytest

from bot.offline import memory
from bot.offline.browser import TICK, open_page
from bot.offline.table import Table
from tests.support.openings import DUEL

pytestmark = pytest.mark.slow


async def launch(*arguments):
    # Under nohup the table would ignore SIGHUP, and the test would never end.
    code = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); from bot.cli import app; app()"
    command = [sys.executable, "-c", code, "play", *map(str, arguments)]
    return await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )


async def test_the_file_of_a_running_table_holds_what_a_clean_exit_would(tmp_path):
    file, copy = tmp_path / "school.db.discord.json", tmp_path / "copy.json"
    async with Table(tmp_path / "school.db", seed=1) as table:
        await table.play(DUEL + "alice: [Attack]\ngm: /fight end\n! thread Gym\ngm: /fight start")
        shutil.copy(file, copy)
    with copy.open("ab") as cut_short:
        cut_short.write(b'{"now":17')
    running, clean = memory.load(copy), memory.load(file)
    assert {each.id: each for each in running.messages} == {each.id: each for each in clean.messages}
    assert (running.people, running.places) == (clean.people, clean.places)
    assert clean.files.items() <= running.files.items()
    assert json.loads(file.read_bytes())["messages"]


async def test_an_idle_tick_writes_nothing_and_a_post_is_only_added(tmp_path):
    file = tmp_path / "school.db.discord.json"
    async with Table(tmp_path / "school.db", seed=1) as table:
        await table.play(DUEL)
        async with open_page(table) as page:
            before = file.read_bytes()
            await page.tick(0.25)
            assert file.read_bytes() == before
            await page.tick(13 * 3600)
            assert file.read_bytes().startswith(before)
            assert table.messages()[-1].id in [each.id for each in memory.load(file).messages]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
async def test_a_script_that_is_killed_leaves_its_buttons_and_pins(tmp_path, name):
    script = tmp_path / "fight.play"
    script.write_text(DUEL + "alice: /fight status\n" * 2000)
    process = await launch("--script", script, "--json", "--db", tmp_path / "school.db")
    try:
        for _ in DUEL.splitlines():
            await process.stdout.readline()
    finally:
        process.send_signal(getattr(signal, name))
        await process.communicate()
    async with Table(tmp_path / "school.db", seed=1) as table:
        assert len(table.pins()) == 1
        assert not (await table.press("alice", "Attack")).refused


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
async def test_the_browser_table_stops_quietly_even_when_a_request_breaks_off(tmp_path, name):
    process = await launch("--no-browser", "--db", tmp_path / "school.db")
    try:
        address, key = urldefrag((await process.stdout.readline()).split()[-1].decode())

        async def half_a_request():
            yield b"{"
            await asyncio.Event().wait()

        async with aiohttp.ClientSession(address, headers={"X-Simcord-Capability": key}) as browser:
            assert (await browser.post("/api/pages", json={})).ok
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(browser.post("/api/pages", data=half_a_request()), 0.3)
        # A fault that is logged reaches the terminal at the next tick.
        await asyncio.sleep(3 * TICK)
    finally:
        process.send_signal(getattr(signal, name))
        _, errors = await process.communicate()
    assert (process.returncode, errors.decode()) == (0, "")
    assert "alice" in json.loads((tmp_path / "school.db.discord.json").read_bytes())["people"]
