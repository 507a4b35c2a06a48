"""A server with a GM and a player, and the real bot to referee for them."""

import json
import time

from sqlalchemy import text
from sqlalchemy.ext.asyncio import create_async_engine

from bot.store.url import read_url
from tests.support.standin.process import BotProcess
from tests.support.standin.records import until


def bot_for(discord, folder, url=None, **settings):
    env = {"DISCORD_TOKEN": discord.token, "HEADMISTRESS_FLOOD_LIMIT": 0}
    env |= {"HEADMISTRESS_DATABASE_URL": url} if url else {}
    env |= {f"HEADMISTRESS_{name.upper()}": value for name, value in settings.items()}
    return BotProcess(discord, "run", cwd=folder, env=env)


async def sql(url, statement, **values):
    """Beside the bot, as its host might."""
    engine = create_async_engine(read_url(url))
    try:
        async with engine.begin() as connection:
            result = await connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None
    finally:
        await engine.dispose()


class School:
    def __init__(self, discord, shard=0):
        self.discord = discord
        self.gym = discord.add_channel(discord.add_guild(shard=shard))
        self.gm, self.alice = discord.add_user("gm"), discord.add_user("alice")

    async def do(self, who, line):
        return (await self.discord.slash(who, self.gym, line).reply(60)).text

    async def say(self, words):
        return await self.do(self.gm, f'/gm say text:"{words}"')

    def having(self, words):
        return [message for message in self.gym.messages if words in message.text]

    async def sees(self, words):
        return (await until(lambda: self.having(words), f"a post with {words!r}", 60))[-1]

    async def offers(self, label):
        def posts():
            return [message for message in self.gym.messages if label in message.buttons]

        return (await until(posts, f"a post with the button {label!r}", 60))[-1]

    async def begin(self):
        await self.do(self.gm, "/fight start")
        await self.do(self.alice, "/character create name:Morag team-sports:3")
        await self.do(self.alice, "/fight join")
        await self.do(self.gm, "/npc add name:Thug count:2")
        await self.do(self.gm, "/fight begin")
        await until(lambda: any(message.pinned for message in self.gym.messages), "the board to be pinned", 60)

    async def due_at(self, url):
        return (await sql(url, "SELECT due_at FROM deadlines WHERE channel_id = :here", here=self.gym.id))[0][0]

    async def make_overdue(self, url):
        """The shortest deadline is five minutes, and this process runs on the real clock."""
        here, past = self.gym.id, int(time.time()) - 1
        [(stored,)] = await sql(url, "SELECT office FROM fights WHERE channel_id = :here", here=here)
        office = json.loads(stored)
        office["waits"] = {key: {"due": past} for key in office["waits"]}
        await sql(
            url, "UPDATE fights SET office = :office WHERE channel_id = :here", office=json.dumps(office), here=here
        )
        await sql(url, "UPDATE deadlines SET due_at = :past, slip = 0 WHERE channel_id = :here", past=past, here=here)
