"""Each channel's posts, once and in order. A stuck channel holds up no other."""

import logging
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot import logs
from bot.delivery import access, pictures, sending
from bot.delivery.blocked_channels import BlockedChannels
from bot.delivery.command_links import CommandLinks
from bot.delivery.render_queue import Picture, RenderQueue
from bot.referee.documents import decode
from bot.referee.referee import Referee
from bot.referee.request import Outcome
from bot.store.queries import outbox
from bot.store.rows import PostRow, Sent
from bot.store.shards import Shards
from bot.tasks import Tasks
from bot.voice.messages import Post

SLOWEST_RETRY = 900
BOARD_RETRY = 600

log = logging.getLogger(__name__)


@dataclass
class _Batch:
    """The posts at the head of one channel's queue, and how far they have got."""

    posts: list[tuple[PostRow, Post]]
    # The messages that they are about, by mark.
    messages: dict[str, Sent]
    portraits: dict[str, bytes] = field(default_factory=dict)
    # What has yet to be stored: the ids of posts that are done with, and the posts that add or change a row of `sent`.
    finished: list[int] = field(default_factory=list)
    added: list[PostRow] = field(default_factory=list)
    changed: list[PostRow] = field(default_factory=list)

    def edits_a_board(self, row: PostRow, post: Post) -> bool:
        message = self.messages.get(row.mark)
        return bool(post.replaces and (post.picture or (message and message.pinned)))

    def has_picture(self, row: PostRow, post: Post) -> bool:
        """Whether the message that a post edits has the post's register attached already."""
        message = self.messages.get(row.mark)
        return bool(post.picture and message and message.picture == pictures.register_digest(post))


class OutboxSender:
    def __init__(self, client: discord.Client, referee: Referee, links: CommandLinks, removed: Container[int]) -> None:
        """Nothing is sent to the servers in `removed`."""
        self.links, self._removed = links, removed
        self._client, self._referee, self._tasks = client, referee, Tasks()
        self.render_queue = RenderQueue()
        self.blocked = BlockedChannels(client, referee)
        # Whether each channel being drained may have more to come.
        self._draining: dict[int, bool] = {}
        # Channels whose next post may have been sent already, and is looked for in the history first.
        self._doubtful: set[int] = set()
        # The message of each post that is sent but still in the outbox, which on a full disk may be a long time.
        self._sent: dict[int, Sent | None] = {}
        self._failures: dict[int, int] = {}
        # Channels that Discord has told us to leave alone for a while. Too many 429s get a host banned.
        self._rationed: set[int] = set()
        referee.observers.append(self._notice)

    async def recall(self, shards: Shards) -> None:
        """Note the channels with posts left from the last run, which may have been sent already. Call it first."""
        async with self._referee.database.reading() as connection:
            self._doubtful.update(await outbox.channels_waiting(connection, shards))

    async def resume(self, shards: Shards) -> None:
        """Start on the posts that are waiting."""
        async with self._referee.database.reading() as connection:
            waiting = await outbox.channels_waiting(connection, shards)
        if waiting:
            log.info("Channels with posts still to deliver: %d", len(waiting))
        for channel in waiting:
            self.wake(channel)

    async def stop(self, grace: float) -> None:
        await self._tasks.stop(grace)

    def advice(self, channel: int) -> str:
        """What to mend, if the channel cannot be posted in."""
        stuck = self.blocked.stuck.get(channel)
        return stuck.advice if stuck else ""

    def try_again(self, guild: int) -> None:
        for channel, stuck in self.blocked.stuck.items():
            if stuck.guild == guild:
                self.wake(channel)

    def _notice(self, outcome: Outcome) -> None:
        channel = outcome.request.channel
        maybe_mended = channel in self.blocked.stuck and outcome.request.user and not outcome.refused
        for woken in {*outcome.posted_in, *([channel] if maybe_mended else [])}:
            self.wake(woken)

    def wake(self, channel: int) -> None:
        """Send whatever is waiting for this channel."""
        if channel in self._rationed:
            return
        if channel not in self._draining:
            self._tasks.cancel(channel)
            self._tasks.start(partial(self._drain, channel))
        self._draining[channel] = True

    async def _drain(self, channel: int) -> None:
        try:
            while self._draining[channel] and channel not in self._rationed:
                self._draining[channel] = False
                await self._take_batch(channel)
        finally:
            del self._draining[channel]

    async def _take_batch(self, channel: int) -> None:
        row = None
        try:
            batch = await self._read_batch(channel)
            if batch.posts and batch.posts[0][0].guild_id in self._removed:
                return
            last_edits = {post.replaces: row.id for row, post in batch.posts}
            left = 0
            try:
                # Nothing waits for a board's edit, which may be slow to draw, or fail.
                for row, post in sorted(batch.posts, key=lambda pair: batch.edits_a_board(*pair)):
                    if post.replaces and last_edits[post.replaces] != row.id:
                        batch.finished.append(row.id)
                    elif batch.edits_a_board(row, post):
                        left += not await self._edit_board(batch, row, post)
                    elif post.replaces and not (await self._edit(batch, row, post) and post.needed):
                        batch.finished.append(row.id)
                    else:
                        await self._send(batch, row, post)
            finally:
                await self._store(batch)
        except Exception as error:
            await self._park(channel, row, error)
            return
        self.blocked.stuck.pop(channel, None)
        if self._failures.pop(channel, None):
            log.info("Channel %s is no longer held up", channel)
        self._draining[channel] |= len(batch.posts) == outbox.BATCH > left

    async def _read_batch(self, channel: int) -> _Batch:
        async with self._referee.database.reading() as connection:
            rows, messages = await outbox.queue(connection, channel)
            batch = _Batch([(row, decode(row.body, Post)) for row in rows], messages)
            to_draw = (post for row, post in batch.posts if not batch.has_picture(row, post))
            batch.portraits = await pictures.portraits_for(connection, to_draw)
        return batch

    async def _store(self, batch: _Batch) -> None:
        """Take the finished posts out of the outbox, and note what has become of their messages."""
        if batch.finished:
            async with self._referee.database.writing() as connection:
                for row in batch.added:
                    await outbox.note_sent(connection, row, batch.messages[row.mark])
                for row in batch.changed:
                    await outbox.note_changed(connection, row, batch.messages[row.mark])
                await outbox.remove(connection, batch.finished)
            for done in batch.finished:
                self._sent.pop(done, None)
            batch.finished, batch.added, batch.changed = [], [], []

    async def _pictures(self, batch: _Batch, row: PostRow, post: Post) -> dict[str, Picture]:
        allowed = access.permissions_in(self._client, row.guild_id, row.channel_id)
        if post.picture and allowed and not allowed.attach_files:
            return {}
        return await pictures.pictures_for(post, batch.portraits, self.render_queue)

    async def _edit(self, batch: _Batch, row: PostRow, post: Post) -> int | None:
        """Edit or delete a message, which can safely be done twice. Returns the code of any refusal."""
        if (was := batch.messages.get(row.mark)) is None:
            return access.UNKNOWN_MESSAGE
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(was.message_id)
        shown = None if batch.has_picture(row, post) else await self._pictures(batch, row, post)
        if refusal := await sending.change(message, post, self.links, shown):
            return refusal.code or refusal.status
        picture = pictures.register_digest(post) if shown is None or shown else ""
        if (now := Sent(was.message_id, picture, await self._pin(row, post, was))) != was:
            batch.messages[row.mark] = now
            batch.changed.append(row)
        return None

    async def _edit_board(self, batch: _Batch, row: PostRow, post: Post) -> bool:
        """Returns False if the edit stays in the outbox, to be tried after a while or with the next post."""
        try:
            refusal = await self._edit(batch, row, post)
        except access.FAULTS as error:
            log.warning("A board in channel %s could not be edited: %s", row.channel_id, logs.cause(error))
            delay = max(BOARD_RETRY, getattr(error, "retry_after", 0))
            self._tasks.later(row.channel_id, delay, partial(self._retry, row.channel_id))
            return False
        if refusal == access.UNKNOWN_MESSAGE and post.needed:
            await self._send(batch, row, post)
            return True
        # Only a finished fight's board has no later edit to make good one that was refused.
        if refusal not in (None, access.UNKNOWN_MESSAGE, *access.GONE) and post.picture and not post.pinned:
            return False
        batch.finished.append(row.id)
        return True

    async def _send(self, batch: _Batch, row: PostRow, post: Post) -> None:
        """Send a post, unless it turns out to have been sent already, and store that at once."""
        channel = row.channel_id
        if row.id not in self._sent and channel in self._doubtful:
            await self._look_for(row, post)
        if row.id not in self._sent:
            if post.checks_members:
                await self.blocked.look_for_leavers(row, post)
            shown, target = await self._pictures(batch, row, post), self._client.get_partial_messageable(channel)
            self._doubtful.add(channel)
            self._sent[row.id] = await sending.send(target, post, self.links, shown)
        if message := self._sent[row.id]:
            # Pinned now, so that Discord's notice of the pin comes above the next post's buttons.
            with suppress(*access.FAULTS):
                message = message._replace(pinned=await self._pin(row, post, message))
            (batch.changed if row.mark in batch.messages else batch.added).append(row)
            batch.messages[row.mark] = message
        batch.finished.append(row.id)
        await self._store(batch)
        self._doubtful.discard(channel)

    async def _pin(self, row: PostRow, post: Post, sent: Sent) -> bool:
        """Pin or unpin a message as its post asks, and return whether it counts as pinned."""
        allowed = access.permissions_in(self._client, row.guild_id, row.channel_id)
        if post.pinned == sent.pinned or (allowed and not allowed.pin_messages):
            return sent.pinned
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(sent.message_id)
        try:
            await (message.pin() if post.pinned else message.unpin())
        except discord.HTTPException as error:
            if not access.needs_mending(error):
                raise
            log.warning("Message %s could not be pinned or unpinned: %s", sent.message_id, logs.cause(error))
        return post.pinned

    async def _look_for(self, row: PostRow, post: Post) -> None:
        assert self._client.user is not None
        async with self._referee.database.reading() as connection:
            latest = await outbox.latest_message(connection, row.channel_id)
        target = self._client.get_partial_messageable(row.channel_id)
        if found := await sending.find(target, self._client.user.id, post, row.at, latest or 0):
            log.info("Post %s was in channel %s already", post.mark, row.channel_id)
            self._sent[row.id] = Sent(found)

    async def _park(self, channel: int, row: PostRow | None, error: Exception) -> None:
        """Leave a channel that failed, and set a time to try it again."""
        code, lasting = access.code_of(error), access.needs_mending(error)
        self._failures[channel] = failures = self._failures.get(channel, 0) + 1
        delay = min(SLOWEST_RETRY, (60 if lasting else 1) * 2 ** min(failures - 1, 10))
        if isinstance(error, discord.RateLimited) or getattr(error, "status", None) == 429:
            # A 429 that names no time comes from Cloudflare, and means a ban.
            delay = getattr(error, "retry_after", SLOWEST_RETRY)
            self._rationed.add(channel)
        if isinstance(error, access.FAULTS):
            log.warning("Posts for channel %s are waiting: %s", channel, logs.cause(error))
        else:
            logs.failed(log, f"Posts for channel {channel} are waiting", error)
        # Even a channel that is gone, in case the pause cannot be written.
        self._tasks.later(channel, delay, partial(self._retry, channel))
        if lasting and row and self._client.get_guild(row.guild_id):
            await self.blocked.report(row, code)
            if code in access.GONE:
                self._tasks.cancel(channel)

    async def _retry(self, channel: int) -> None:
        self._rationed.discard(channel)
        self.wake(channel)
