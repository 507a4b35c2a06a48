"""Each channel's posts, once and in order. A stuck channel holds up no other."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import discord

from bot.delivery import access, widgets
from bot.delivery.boards import Boards, Drawn
from bot.referee import absence, deadlines
from bot.referee.documents import Staff, decode
from bot.referee.outcome import Outcome
from bot.referee.referee import Referee, own_call
from bot.store import games, outbox
from bot.store.games import AnyRow
from bot.store.shards import Shards
from bot.tasks import Tasks
from bot.voice.markup import mention, small, without_prose
from bot.voice.messages import Post

SLOWEST_RETRY = 900
# How far our clock may be from Discord's.
_SKEW = 300
_WITHHELD = "Discord would not let me post that. /fight status and /fight log have what happened."

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, client: discord.Client, referee: Referee) -> None:
        self._client, self._referee, self._tasks = client, referee, Tasks()
        self.boards = Boards(client, referee, self._tasks, self.wake)
        # Whether each channel being drained may have more to come.
        self._draining: dict[int, bool] = {}
        # Channels whose next post may have been sent already, and is looked for in the history first.
        self._doubtful: set[int] = set()
        self._failures: dict[int, int] = {}
        # Boards to edit once their channel's posts are out, and whether that is urgent.
        self._stale: dict[int, tuple[str, bool]] = {}
        # What to mend, for each channel that cannot be posted in.
        self.trouble: dict[int, str] = {}
        referee.observers.append(self._notice)

    async def recall(self, shards: Shards) -> None:
        """Before any command: the posts left by the last run may have been sent just before it died."""
        async with self._referee.database.reading() as connection:
            self._doubtful.update(await outbox.channels_waiting(connection, shards))

    async def resume(self, shards: Shards) -> None:
        async with self._referee.database.reading() as connection:
            waiting, stale = (
                await outbox.channels_waiting(connection, shards),
                await games.stale_boards(connection, shards),
            )
        for row in stale:
            self._stale.setdefault(row.channel_id, (row.id, True))
        for channel in {*waiting, *(row.channel_id for row in stale)}:
            self.wake(channel)

    async def stop(self) -> None:
        await self._tasks.stop()

    def _notice(self, outcome: Outcome) -> None:
        channel = outcome.call.channel
        if outcome.board:
            _, urgent = self._stale.get(channel, ("", False))
            self._stale[channel] = outcome.board, urgent or outcome.board_is_urgent
        if outcome.posted or (channel in self.trouble and outcome.call.user and not outcome.refused):
            self.wake(channel)

    def wake(self, channel: int) -> None:
        if channel not in self._draining:
            self._tasks.cancel(channel)
            self._tasks.start(partial(self._drain, channel))
        self._draining[channel] = True

    async def _drain(self, channel: int) -> None:
        row = None
        try:
            while self._draining[channel] and not self._tasks.stopping:
                self._draining[channel] = False
                async with self._referee.database.reading() as connection:
                    queue = await outbox.queue(connection, channel)
                for row in queue:
                    await self._deliver(row)
                self._draining[channel] |= len(queue) == outbox.BATCH
            self._failures.pop(channel, None)
            self.trouble.pop(channel, None)
            if stale := self._stale.pop(channel, None):
                self.boards.want(stale[0], urgent=stale[1])
        except Exception as error:
            await self._park(channel, row, error)
        finally:
            del self._draining[channel]

    async def _deliver(self, row: AnyRow) -> None:
        post, channel = decode(row.body, Post), row.channel_id
        message = await self._find(row, post) if channel in self._doubtful else None
        drawn = await self.boards.drawn(post.board_of) if post.board_of else None
        # A board that is found in the history may be out of date.
        shown = drawn.row.board_wanted if drawn and message is None else -1
        if message is None and (drawn or post.text):
            if post.roll_call:
                await self._call_roll(row, post)
            self._doubtful.add(channel)
            message = await self._send(channel, post, drawn.text if drawn else post.text, drawn)
        async with self._referee.database.writing() as connection:
            await outbox.remove(connection, row.id)
            if drawn and message:
                await games.update_fight(connection, drawn.row.id, board_id=message.id, board_shown=shown)
        self._doubtful.discard(channel)
        if drawn:
            self._stale[channel] = drawn.row.id, True

    async def _send(self, channel: int, post: Post, text: str, drawn: Drawn | None) -> discord.Message | None:
        """If Discord refuses the words, try without the players' prose, and then without their names too."""
        target = self._client.get_partial_messageable(channel)
        allowed = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(user) for user in post.pings[:100]]
        )
        bare = " ".join([_WITHHELD, *map(mention, post.pings[:50])])
        for attempt, words in enumerate((text, without_prose(text) or _WITHHELD, bare)):
            extras: dict[str, Any] = {"files": await self.boards.files(drawn)} if drawn and not attempt else {}
            if post.rows and attempt < 2:
                extras["view"] = widgets.view_of(post.rows, mark=post.mark)
            else:
                words += "\n" + small(f"ref {post.mark}")
            try:
                return await target.send(words, nonce=post.mark, allowed_mentions=allowed, **extras)
            except discord.HTTPException as error:
                no_files = bool(extras.get("files")) and (error.code in access.NO_ACCESS or error.status == 413)
                if error.code not in access.BODY_REFUSED and not no_files:
                    raise
                log.warning("Discord refused the body of post %s in channel %s: %s", post.mark, channel, error)
        return None

    async def _find(self, row: AnyRow, post: Post) -> discord.Message | None:
        """The nonce guards against a repeat only for a few minutes."""
        since = datetime.fromtimestamp(row.at - _SKEW, UTC)
        with suppress(discord.Forbidden):
            async for message in self._client.get_partial_messageable(row.channel_id).history(limit=None, after=since):
                ids = [
                    getattr(item, "custom_id", "") or ""
                    for line in message.components
                    for item in getattr(line, "children", ())
                ]
                if message.author == self._client.user and any(
                    text.endswith(post.mark) for text in (message.content, *ids)
                ):
                    return message
        return None

    async def _call_roll(self, row: AnyRow, post: Post) -> None:
        """With only the guilds intent, no event says that a member has left."""
        for user in post.pings:
            try:
                await self._client.http.get_member(row.guild_id, user)
            except access.FAULTS as error:
                if access.code_of(error) == access.UNKNOWN_MEMBER and (place := await self._place(row)):
                    call = own_call(row.guild_id, row.channel_id, place[0])
                    await self._referee.run(call, partial(absence.has_left, player=user))

    async def _place(self, row: AnyRow) -> tuple[int, list[int]] | None:
        """The channel that a post's thread is in, and its campaign's GMs."""
        async with self._referee.database.reading() as connection:
            found = await games.whereabouts(connection, row.campaign_id, row.channel_id)
        return (found.home_id or row.channel_id, decode(found.staff, Staff).gms) if found else None

    async def _park(self, channel: int, row: AnyRow | None, error: Exception) -> None:
        code = access.code_of(error)
        self._failures[channel] = failures = self._failures.get(channel, 0) + 1
        blocked = code in (*access.GONE, *access.NO_ACCESS)
        delay = min(SLOWEST_RETRY, (60 if blocked else 1) * 2 ** min(failures - 1, 10))
        delay = max(delay, getattr(error, "retry_after", 0))
        if isinstance(error, access.FAULTS):
            log.warning("Posts for channel %s are waiting: %s", channel, error)
        else:
            log.error("Posts for channel %s are waiting", channel, exc_info=error)
        try:
            if blocked and row and channel not in self.trouble:
                await self._tell_gms(row, code)
        finally:
            if code not in access.GONE:
                self._tasks.later(channel, delay, partial(self._retry, channel))

    async def _retry(self, channel: int) -> None:
        self.wake(channel)

    async def _tell_gms(self, row: AnyRow, code: int) -> None:
        channel = row.channel_id
        if (place := await self._place(row)) is None:
            return
        home, gms = place
        allowed = access.permissions_in(self._client, row.guild_id, home)
        lacking = access.missing(allowed, in_thread=home != channel) if allowed else []
        self.trouble[channel] = advice = (
            f"I cannot post in <#{channel}>. {access.remedy(code, lacking)} Nothing is lost."
        )
        if code in access.GONE:
            await self._referee.run(own_call(row.guild_id, channel, home, "the pause"), deadlines.lose_channel)
        for gm in gms:
            try:
                await (await self._client.create_dm(discord.Object(gm))).send(advice)
            except access.FAULTS:
                # Her DMs are closed. She is told in the thread's channel, and at her next command.
                with suppress(*access.FAULTS):
                    if home != channel:
                        only_her = discord.AllowedMentions(everyone=False, roles=False, users=[discord.Object(gm)])
                        await self._client.get_partial_messageable(home).send(
                            f"{mention(gm)} {advice}", allowed_mentions=only_her
                        )
