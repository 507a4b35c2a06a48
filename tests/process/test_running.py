"""`headmistress run`, as a process, against the stand-in."""

import asyncio
import os
import signal
import sqlite3

import pytest

from tests.support.school import School, bot_for, sql
from tests.support.standin.process import ROOT
from tests.support.standin.records import until

pytestmark = pytest.mark.slow

MISSED = "Deadline missed"


async def test_she_logs_in_referees_stops_cleanly_and_syncs_only_on_change(discord, tmp_path, database_url):
    school = School(discord)
    async with bot_for(discord, tmp_path, database_url, log_level="DEBUG") as bot:
        await bot.ready()
        await bot.says("permissions=2252074691709952")
        assert "scope=bot+applications.commands" in bot.output
        assert {session.intents for session in discord.gateway.sessions} == {1}
        await bot.says("Shard 1/2 is connected")
        await school.begin()
        picker = await discord.press(school.alice, await school.offers("Attack"), "Attack").reply()
        assert picker.private
        posted = len(school.gym.messages)
        await discord.press(school.alice, picker, "Thug 1").reply()
        await until(lambda: any("Morag" in message.text for message in school.gym.messages[posted:]), "the results")
        await until(lambda: any("register.png" in message.files for message in school.gym.messages))

        # A post that is on its way when the signal comes is seen through.
        discord.fail("send", delay=0.3)
        await school.say("Goodnight")
        assert await bot.stop() == 0
        assert len(school.having("Goodnight")) == 1
        assert await sql(database_url, "SELECT * FROM posts") == []
        assert discord.gateway.close_codes == [1000, 1000]
        assert bot.output.endswith("Stopped\n")

        await bot.start()
        await bot.ready()
        assert "Morag" in await school.do(school.alice, "/fight status")
        assert discord.syncs == 1
        await sql(database_url, "UPDATE notes SET value = 'an older tree' WHERE key LIKE 'commands%1'")
        bot.signal(signal.SIGINT)
        assert await bot.wait() == 0

        await bot.start()
        await bot.ready()
        assert discord.syncs == 2
        assert await bot.stop() == 0

        bot.args = ("run", "--sync")
        await bot.start()
        await bot.ready()
        assert discord.syncs == 3
        await bot.says("Shard 1/2 is connected")
        await discord.gateway.drop(4000, shard=1)
        await until(lambda: discord.gateway.resumes == 1)
        await school.say("Good morning")
        assert await bot.stop() == 0
    assert "done: /fight begin" in bot.all_output
    for unwanted in ("Traceback", "ERROR", "WARNING", discord.token, *discord.interactions):
        assert unwanted not in bot.all_output


async def test_ctrl_c_stops_her_cleanly_where_the_loop_has_no_signal_handlers(discord, tmp_path):
    """As on Windows."""
    (tmp_path / "sitecustomize.py").write_text(
        "import asyncio\nasyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler\n"
    )
    process = bot_for(discord, tmp_path)
    process.env["PYTHONPATH"] = f"{ROOT}{os.pathsep}{tmp_path}"
    async with process as bot:
        await bot.ready()
        bot.signal(signal.SIGINT)
        assert await bot.wait() == 0
    assert bot.output.endswith("Stopped\n")


async def test_every_post_arrives_once_and_in_order_through_429s_and_5xxs(discord, tmp_path, database_url):
    troubles = [
        {"status": 429},
        {"status": 429, "everywhere": True},
        {"status": 502, "accept": True},
        {"status": 503},
        {"status": 503, "accept": True},
        {"drop": True},
    ]
    school, other = School(discord), School(discord)
    async with bot_for(discord, tmp_path, database_url) as bot:
        await bot.ready()
        for place in (school, other):
            await place.do(place.gm, "/campaign create name:Term")
            await place.sees("Term")
        for number, trouble in enumerate(troubles):
            fault = discord.fail("send", **trouble)
            await school.say(f"remark {number}")
            await until(lambda fault=fault: fault.hits and discord.log("send")[-1].status)
            # discord.py itself repeats a 502, at once and by the nonce. Our own retries must not need it.
            if trouble.get("status") != 502:
                discord.expire_nonces()
            await school.say(f"sequel {number}")
            await school.sees(f"sequel {number}")
        said = [message.text.split("\n")[0] for message in school.gym.messages[1:]]
        assert said == [f"> {word} {number}" for number in range(len(troubles)) for word in ("remark", "sequel")]

        long_wait = discord.fail("send", status=429, retry_after=3600, channel=school.gym, times=None)
        await school.say("rationed")
        await bot.says("Too many requests")
        await school.say("no new try")
        await other.say("elsewhere")
        await other.sees("elsewhere")
        assert long_wait.hits == 1
        assert await bot.stop() == 0
    assert "Traceback" not in bot.output


async def test_deadlines_stop_while_a_shard_is_down_and_are_extended(discord, tmp_path, database_url):
    up, down, patient = School(discord), School(discord, shard=1), School(discord, shard=1)
    async with bot_for(discord, tmp_path, database_url) as bot:
        await bot.ready()
        await asyncio.gather(up.begin(), down.begin(), patient.begin())
        was_due = await patient.due_at(database_url)
        await discord.gateway.drop(shard=1, hold=True)
        await bot.says("Shard 1/2 has lost its connection")
        unheard = discord.slash(down.gm, down.gym, "/gm say text:meanwhile")
        # An outage is measured in whole seconds.
        await asyncio.sleep(1.1)
        await down.make_overdue(database_url)
        await up.make_overdue(database_url)
        await up.say("this sets the timer")
        await up.sees(MISSED)
        assert not down.having(MISSED)

        discord.gateway.release()
        await unheard.reply()
        await bot.says("its deadlines are extended")
        assert await patient.due_at(database_url) > was_due
        await down.sees(MISSED)
        assert (discord.gateway.resumes, discord.gateway.identifies) == (1, 2)

        await discord.gateway.drop(4009, shard=1, resumable=False)
        await until(lambda: discord.gateway.identifies == 3)
        await down.say("afresh")
        await down.sees("afresh")
        assert await bot.stop() == 0
    assert "Traceback" not in bot.output


async def test_a_server_that_removed_her_between_two_sessions_is_paused(discord, tmp_path, database_url):
    gone, stays = School(discord), School(discord)
    async with bot_for(discord, tmp_path, database_url) as bot:
        await bot.ready()
        await asyncio.gather(gone.begin(), stays.begin())
        guild = discord.guilds.pop(gone.gym.guild.id)
        await discord.gateway.drop(4009, shard=0, resumable=False)
        await bot.says(f"Server {guild.id} has removed her")
        assert await gone.due_at(database_url) is None
        discord.guilds[guild.id] = guild
        discord.gateway.announce(guild)
        await gone.sees("I am back")
        assert await gone.due_at(database_url) is not None
        assert await bot.stop() == 0
    assert bot.output.count("has removed her") == 1


async def test_a_crowd_is_deferred_without_waiting_for_the_database_and_all_are_answered(discord, tmp_path):
    schools = [School(discord) for _ in range(60)]
    async with bot_for(discord, tmp_path) as bot:
        await bot.ready()
        await schools[0].do(schools[0].gm, "/campaign create name:Term")
        await schools[0].sees("Term")
        # The receipt of one defer is lost, too.
        discord.fail("callback", drop=True)
        obstacle = sqlite3.connect(tmp_path / "headmistress.db", isolation_level=None, timeout=30)
        obstacle.execute("BEGIN IMMEDIATE")
        asked = [discord.slash(school.gm, school.gym, "/fight start") for school in schools]
        await until(lambda: all(one.first_answer is not None for one in asked), "every first answer")
        obstacle.close()
        for one in asked:
            reply = await one.reply(60)
            assert one.callbacks[0]["type"] == 5
            assert reply.private
            assert "The lobby is open" in reply.text


async def test_a_disk_that_takes_no_more_is_explained_and_outlived(discord, tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit the files of another process.")
    school, url = School(discord), str(tmp_path / "headmistress.db")
    async with bot_for(discord, tmp_path) as bot:
        await bot.ready()
        await school.begin()
        records = await sql(url, "SELECT * FROM records")
        _, most = limits = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (1, most))
        reply = await school.say("unwritten")
        assert "disk may be full" in reply
        assert "not done" in reply
        await bot.says(reply.split("`")[1])
        assert "Morag" in await school.do(school.alice, "/fight status")
        resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, limits)
        assert await sql(url, "SELECT * FROM records") == records
        await school.say("in ink")
        await school.sees("in ink")
        assert not school.having("unwritten")
        assert await bot.stop() == 0
    assert await sql(url, "PRAGMA integrity_check") == [("ok",)]
    assert "Traceback" not in bot.output
