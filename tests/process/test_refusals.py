"""A bot that cannot run says why, in a line, and one that is starting can be stopped."""

import logging
import socket

import pytest

from bot.logs import Discreet
from tests.support.school import School, bot_for

pytestmark = pytest.mark.slow


async def last_words(bot):
    async with bot:
        assert await bot.wait() == 1
    assert "Traceback" not in bot.output
    return bot.output.splitlines()[-1]


@pytest.mark.parametrize(
    ("token", "said"),
    [("", "There is no token"), ("two\nlines", "strange character"), ("not.the.one", "Discord rejected the token")],
)
async def test_a_bad_token_is_explained(discord, tmp_path, token, said):
    bot = bot_for(discord, tmp_path, log_level="DEBUG")
    bot.env["DISCORD_TOKEN"] = token
    words = await last_words(bot)
    assert said in words
    assert "DISCORD_TOKEN" in words
    assert "not.the.one" not in bot.output


@pytest.mark.parametrize(("code", "said"), [(4004, "Discord rejected the token"), (4014, "intents")])
async def test_a_gateway_that_refuses_is_explained_and_not_pestered(discord, tmp_path, code, said):
    discord.gateway.reject_with = code
    assert said in await last_words(bot_for(discord, tmp_path, shard_count=1))
    assert discord.gateway.identifies == 1


async def test_discord_being_down_at_login_is_explained(discord, tmp_path):
    discord.fail("login", status=503)
    assert "Discord cannot be reached" in await last_words(bot_for(discord, tmp_path))


async def test_a_database_that_will_not_open_is_explained_before_discord_is_called(discord, tmp_path):
    (tmp_path / "headmistress.db").write_text("These are the minutes of the staff meeting. " * 50)
    assert "headmistress.db" in await last_words(bot_for(discord, tmp_path))
    assert discord.requests == []


async def test_a_database_server_that_is_down_is_explained_without_its_password(discord, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://head:swordfish@127.0.0.1:{deaf.getsockname()[1]}/school"
        bot = bot_for(discord, tmp_path, url, log_level="DEBUG")
        assert "database" in await last_words(bot)
    assert "swordfish" not in bot.output
    assert discord.requests == []


async def test_sigterm_stops_her_while_she_is_logging_in(discord, tmp_path):
    slow = discord.fail("login", delay=600)
    async with bot_for(discord, tmp_path) as bot:
        await bot.until(lambda: slow.hits, within=60)
        assert await bot.stop() == 0
    assert "Traceback" not in bot.output


async def test_a_failed_sync_does_not_stop_her_and_is_not_remembered(discord, tmp_path):
    school = School(discord)
    discord.fail("sync", status=429, retry_after=86400)
    async with bot_for(discord, tmp_path) as bot:
        await bot.says("is connected", within=60)
        assert "could not be synced" in bot.output
        assert await bot.stop() == 0
        await bot.start()
        await bot.ready()
        assert "lobby is open" in await school.do(school.gm, "/fight start")


@pytest.mark.parametrize(
    "leak",
    [
        "Authorization: Bot SECRET.of.the-bot",
        "POST http://127.0.0.1/api/v10/interactions/12/SECRET_x-1/callback",
        "url='http://127.0.0.1/api/v10/webhooks/34/SECRET/messages/@original'",
        "{'id': '12', 'token': 'SECRET'}",
        "postgresql+asyncpg://head:SE@SECRET@127.0.0.1/school",
        "postgresql://127.0.0.1/school?password=SECRET&ssl=require",
    ],
)
def test_secrets_are_blanked_in_messages_and_tracebacks(leak):
    error = ValueError(leak)
    record = logging.LogRecord("bot", logging.ERROR, "", 0, "Failed: %s", (leak,), (ValueError, error, None))
    line = Discreet("SECRET.of.the-bot").format(record)
    assert "SECRET" not in line
    assert line.count("***") == 2


def test_a_connection_that_will_be_tried_again_takes_one_line():
    error = (OSError, OSError("Network is unreachable"), None)
    record = logging.LogRecord("discord.shard", logging.ERROR, "", 0, "Reconnecting shard %s", (0,), error)
    assert Discreet("token").format(record).endswith("Reconnecting shard 0 (Network is unreachable)")
