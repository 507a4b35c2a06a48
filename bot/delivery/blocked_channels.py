"""Channels that cannot be posted in, members who have left, and telling the GMs."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from bot.delivery import access
from bot.delivery.sending import only
from bot.referee import absence
from bot.referee.documents import Campaign, CampaignPeople, decode, encode
from bot.referee.referee import Referee, own_request
from bot.referee.timing import deadlines
from bot.referee.unreadable import fight_name
from bot.store.queries import deliveries, games
from bot.store.rows import PostRow
from bot.voice.markup import bold, mention
from bot.voice.messages import Post

_PATIENCE = 5

log = logging.getLogger(__name__)


class Held(Post, omit_defaults=True):
    """A post at the head of a stuck queue. It remembers what the GMs were told, so that a restart does not nag."""

    reported: str = ""


@dataclass
class Stuck:
    guild: int
    advice: str


class BlockedChannels:
    def __init__(self, client: discord.Client, referee: Referee) -> None:
        self._client, self._referee = client, referee
        self.stuck: dict[int, Stuck] = {}

    async def _place(self, row: PostRow) -> tuple[int, list[int], list[int]] | None:
        """The channel that a post's thread is in, and its campaign's GMs and channels."""
        async with self._referee.database.reading() as connection:
            found = await games.whereabouts(connection, row.campaign_id, row.channel_id)
            channels = await games.channels_of(connection, row.campaign_id)
        if found is None:
            return None
        staff, home = found
        thread = self._client.get_channel(row.channel_id)
        home = home or (thread.parent_id if isinstance(thread, discord.Thread) else row.channel_id)
        return home, decode(staff, CampaignPeople).gms, channels

    async def _seen_in(self, guild_id: int, users: list[int]) -> set[int]:
        """Those whom the gateway lists as members. It may miss somebody."""
        if guild := self._client.get_guild(guild_id):
            with suppress(*access.FAULTS, RuntimeError):
                async with asyncio.timeout(_PATIENCE):
                    return {one.id for one in await guild.query_members(user_ids=users[:100], limit=100, cache=False)}
        return set()

    async def mark_departed(self, row: PostRow, post: Post) -> None:
        """Mark away those pinged who have left the server. With only the guilds intent, no event says so."""
        present = await self._seen_in(row.guild_id, post.pings)
        for user in (user for user in post.pings if user not in present):
            try:
                await self._client.http.get_member(row.guild_id, user)
            except access.FAULTS as error:
                if access.code_of(error) == access.UNKNOWN_MEMBER and (place := await self._place(row)):
                    request = own_request(row.guild_id, row.channel_id, place[0])
                    await self._referee.write(request, partial(absence.has_left, player=user))

    async def report(self, row: PostRow, code: int) -> None:
        """Tell the GMs once what to mend. `row` is the post that Discord refused."""
        if (place := await self._place(row)) is None:
            return
        channel, (home, gms, channels) = row.channel_id, place
        allowed = access.permissions_in(self._client, row.guild_id, home, channel)
        lacking = access.missing(allowed, in_thread=home != channel) if allowed else []
        remedy = access.remedy(code, lacking, in_thread=home != channel)
        advice = f"I cannot post in <#{channel}>. {remedy} Nothing is lost."
        self.stuck[channel] = Stuck(row.guild_id, advice)
        post = decode(row.body, Held)
        if post.reported == remedy:
            return
        if code in access.GONE:
            await self._referee.write(own_request(row.guild_id, channel, home, "the pause"), deadlines.lose_channel)
        elsewhere = [other for other in dict.fromkeys([home, *channels]) if other != channel]
        notice = f"{await self._heading(row)}\n{advice}"
        for gm in gms:
            await self._tell(gm, notice, elsewhere[:3])
        post.reported = remedy
        async with self._referee.database.writing() as connection:
            await deliveries.amend_post(connection, row.id, encode(post))

    async def _heading(self, row: PostRow) -> str:
        """Which game is meant. A DM belongs to no server, and a deleted channel's link shows no name."""
        async with self._referee.database.reading() as connection:
            campaign, state = await deliveries.campaign_and_fight(connection, row.campaign_id, row.channel_id)
        server = self._client.get_guild(row.guild_id)
        fight = f"the fight {bold(name)}, in " if state and (name := fight_name(state)) else ""
        where = f", on {bold(server.name)}" if server and server.name else ""
        return f"About {fight}the campaign {bold(decode(campaign, Campaign).name)}{where}:"

    async def _tell(self, gm: int, advice: str, elsewhere: list[int]) -> None:
        with suppress(*access.FAULTS):
            await (await self._client.create_dm(discord.Object(gm))).send(advice, allowed_mentions=only([]))
            return
        for channel in map(self._client.get_partial_messageable, elsewhere):
            with suppress(*access.FAULTS):
                await channel.send(f"{mention(gm)} {advice}", allowed_mentions=only([gm]))
                return
        log.warning("GM %s could not be told: %s", gm, advice)
