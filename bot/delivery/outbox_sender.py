"""Each channel's posts, once and in order. A stuck channel holds up no other."""

import logging
from collections import defaultdict
from collections.abc import Container
from functools import partial

import discord

from bot import logs
from bot.delivery import access, sending
from bot.delivery.blocked_channels import BlockedChannels
from bot.delivery.boards import Boards
from bot.delivery.command_links import CommandLinks
from bot.delivery.faces import faces_for
from bot.referee.documents import decode
from bot.referee.referee import Referee
from bot.referee.request import Outcome
from bot.store.queries import games, outbox
from bot.store.rows import PostRow
from bot.store.shards import Shards
from bot.tasks import Tasks
from bot.voice.messages import Post

SLOWEST_RETRY = 900

log = logging.getLogger(__name__)


class OutboxSender:
    def __init__(self, client: discord.Client, referee: Referee, links: CommandLinks, removed: Container[int]) -> None:
        """Nothing is sent to the servers in `removed`."""
        self.links, self._removed = links, removed
        self._client, self._referee, self._tasks = client, referee, Tasks()
        self.boards = Boards(client, referee, self._tasks, self.wake, links, removed)
        self.blocked = BlockedChannels(client, referee)
        # Whether each channel being drained may have more to come.
        self._draining: dict[int, bool] = {}
        # Channels whose next post may have been sent already, and is looked for in the history first.
        self._doubtful: set[int] = set()
        # The message of each post that is sent but not yet struck off, which on a full disk may be a long time.
        self._sent: dict[int, int | None] = {}
        self._failures: dict[int, int] = {}
        # Channels that Discord has told us to leave alone for a while. Too many 429s get a host banned.
        self._rationed: set[int] = set()
        # The fights whose boards to edit once their channel's posts are out.
        self._stale: defaultdict[int, set[str]] = defaultdict(set)
        referee.observers.append(self._notice)

    async def recall(self, shards: Shards) -> None:
        """Note the channels with posts left from the last run, which may have been sent already. Call it first."""
        async with self._referee.database.reading() as connection:
            self._doubtful.update(await outbox.channels_waiting(connection, shards))

    async def resume(self, shards: Shards) -> None:
        """Start on the posts and board edits that are waiting."""
        async with self._referee.database.reading() as connection:
            waiting = await outbox.channels_waiting(connection, shards)
            stale = await games.stale_boards(connection, shards)
        if waiting:
            log.info("Channels with posts still to deliver: %d", len(waiting))
        for fight, channel in stale.items():
            self._stale[channel].add(fight)
        for channel in {*waiting, *stale.values()}:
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
        if outcome.board:
            self._stale[channel].add(outcome.board)
        maybe_mended = channel in self.blocked.stuck and outcome.request.user and not outcome.refused
        for woken in {*outcome.posted_in, *([channel] if outcome.board or maybe_mended else [])}:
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
            async with self._referee.database.reading() as connection:
                queue = await outbox.queue(connection, channel)
            if queue and queue[0].guild_id in self._removed:
                return
            posts = [decode(row.body, Post) for row in queue]
            for place, row in enumerate(queue):
                post = posts[place]
                overtaken = any(later.replaces == post.replaces for later in posts[place + 1 :])
                if post.replaces or post.old_board:
                    await self._change(row, post, skip=bool(post.replaces) and overtaken)
                else:
                    await self._deliver(row, post)
        except Exception as error:
            await self._park(channel, row, error)
            return
        self.blocked.stuck.pop(channel, None)
        if self._failures.pop(channel, None):
            self._tasks.cancel(channel)
            log.info("Channel %s is no longer held up", channel)
        self._draining[channel] |= len(queue) == outbox.BATCH
        if not self._draining[channel]:
            for fight in sorted(self._stale.pop(channel, ())):
                self.boards.want(fight)

    async def _change(self, row: PostRow, post: Post, *, skip: bool) -> None:
        """An edit can safely be made twice. `skip` is for one that a later edit would overwrite."""
        message = post.old_board
        if post.replaces and not skip:
            async with self._referee.database.reading() as connection:
                message = await outbox.message_of(connection, row.channel_id, post.replaces)
        target = self._client.get_partial_messageable(row.channel_id)
        done = skip
        if message and not skip:
            faces = await faces_for(self._referee.database, post)
            done = await sending.change(target.get_partial_message(message), post, self.links, faces)
        if not done and post.needed:
            await self._deliver(row, post)
            return
        async with self._referee.database.writing() as connection:
            await outbox.remove(connection, row.id)

    async def _deliver(self, row: PostRow, post: Post) -> None:
        channel = row.channel_id
        target = self._client.get_partial_messageable(channel)
        drawn = await self.boards.drawn(post.board_of) if post.board_of else None
        if drawn and (drawn.row.board_id or drawn.row.channel_id != channel):
            # The fight was moved while this waited, and the move brought a board of its own.
            drawn = None
        if drawn:
            post.text = drawn.text
        # A board that may have been sent before, or goes without its picture, is edited afterwards.
        shown = -1
        if row.id not in self._sent and channel in self._doubtful and post.flattened:
            await self._look_for(row, post)
        if row.id not in self._sent and post.flattened:
            if post.roll_call:
                await self.blocked.mark_departed(row, post)
            picture = await self.boards.picture(drawn, patient=False) if drawn else None
            if drawn and picture and channel not in self._doubtful:
                shown = drawn.row.board_wanted
            pictures = {"": picture} if picture else await faces_for(self._referee.database, post)
            self._doubtful.add(channel)
            self._sent[row.id] = await sending.send(target, post, self.links, pictures)
        message = self._sent.get(row.id)
        # Now, so that Discord's notice of the pin comes above the next post's buttons.
        pinned = bool(drawn and message and await self.boards.pin_at_once(drawn.row, message))
        async with self._referee.database.writing() as connection:
            # In the order in which a command takes them, or PostgreSQL could deadlock.
            if message:
                await outbox.note_sent(connection, row.id, post.replaces or post.mark, message)
            if drawn and message:
                await games.update_fight(
                    connection, drawn.row.id, board_id=message, board_shown=shown, board_pinned=pinned
                )
            await outbox.remove(connection, row.id)
        self._sent.pop(row.id, None)
        self._doubtful.discard(channel)
        if drawn:
            self._stale[channel].add(drawn.row.id)

    async def _look_for(self, row: PostRow, post: Post) -> None:
        assert self._client.user is not None
        async with self._referee.database.reading() as connection:
            latest = await outbox.latest_message(connection, row.channel_id)
        target = self._client.get_partial_messageable(row.channel_id)
        if found := await sending.find(target, self._client.user.id, post, row.at, latest or 0):
            log.info("Post %s was in channel %s already", post.mark, row.channel_id)
            self._sent[row.id] = found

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
