"""Each channel's posts, once and in order. A stuck channel holds up no other."""

import logging
from collections.abc import Container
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

log = logging.getLogger(__name__)


@dataclass
class _Batch:
    """The posts at the head of one channel's queue, and how far they have got."""

    posts: list[tuple[PostRow, Post]]
    # The messages that they are about, by mark.
    messages: dict[str, Sent]
    portraits: dict[str, bytes] = field(default_factory=dict)
    # What has yet to be stored: the ids of posts that are done with, and the posts that changed a row of `sent`.
    finished: list[int] = field(default_factory=list)
    changed: list[PostRow] = field(default_factory=list)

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
            try:
                for place, (row, post) in enumerate(batch.posts):
                    is_overtaken = any(later.replaces == row.mark for _, later in batch.posts[place + 1 :])
                    if post.replaces and (is_overtaken or await self._change(batch, row, post)):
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
            self._tasks.cancel(channel)
            log.info("Channel %s is no longer held up", channel)
        self._draining[channel] |= len(batch.posts) == outbox.BATCH

    async def _read_batch(self, channel: int) -> _Batch:
        async with self._referee.database.reading() as connection:
            rows, messages = await outbox.queue(connection, channel)
            batch = _Batch([(row, decode(row.body, Post)) for row in rows], messages)
            to_draw = (post for row, post in batch.posts if not batch.has_picture(row, post))
            batch.portraits = await pictures.portraits_for(connection, to_draw)
        return batch

    async def _store(self, batch: _Batch, sent: tuple[PostRow, Sent] | None = None) -> None:
        """Take the finished posts out of the outbox, and note what has become of their messages."""
        if batch.finished:
            async with self._referee.database.writing() as connection:
                if sent:
                    await outbox.note_sent(connection, *sent)
                for row in batch.changed:
                    await outbox.note_changed(connection, row, batch.messages[row.mark])
                await outbox.remove(connection, batch.finished)
            batch.finished, batch.changed = [], []

    async def _pictures(self, batch: _Batch, row: PostRow, post: Post) -> dict[str, Picture]:
        allowed = access.permissions_in(self._client, row.guild_id, row.channel_id)
        if post.picture and allowed and not allowed.attach_files:
            return {}
        return await pictures.pictures_for(post, batch.portraits, self.render_queue)

    async def _change(self, batch: _Batch, row: PostRow, post: Post) -> bool:
        """Edit or delete a message, which can safely be done twice. False if the post must be sent in its place."""
        if (was := batch.messages.get(row.mark)) is None:
            return not post.needed
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(was.message_id)
        shown = None if batch.has_picture(row, post) else await self._pictures(batch, row, post)
        if refusal := await sending.change(message, post, self.links, shown):
            # A board that is still there would be left beside its copy. Its next edit will bring it up to date.
            return not post.needed or (post.pinned and refusal.code != access.UNKNOWN_MESSAGE)
        picture = pictures.register_digest(post) if shown is None or shown else ""
        now = Sent(was.message_id, picture, await self._pin(row, post, was))
        if now != was:
            batch.messages[row.mark] = now
            batch.changed.append(row)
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
        new = None
        if message := self._sent[row.id]:
            # Pinned now, so that Discord's notice of the pin comes above the next post's buttons.
            message = message._replace(pinned=await self._pin(row, post, message))
            if row.mark in batch.messages:
                batch.changed.append(row)
            else:
                new = row, message
            batch.messages[row.mark] = message
        batch.finished.append(row.id)
        await self._store(batch, new)
        del self._sent[row.id]
        self._doubtful.discard(channel)

    async def _pin(self, row: PostRow, post: Post, sent: Sent) -> bool:
        """Pin or unpin a message as its post asks, and return whether it is pinned. The next edit tries again."""
        allowed = access.permissions_in(self._client, row.guild_id, row.channel_id)
        if post.pinned == sent.pinned or (allowed and not allowed.pin_messages):
            return sent.pinned
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(sent.message_id)
        try:
            await (message.pin() if post.pinned else message.unpin())
        except access.FAULTS as error:
            log.warning("Message %s could not be pinned or unpinned: %s", sent.message_id, logs.cause(error))
            if not access.needs_mending(error):
                return sent.pinned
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
