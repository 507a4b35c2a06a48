"""Keeping each fight's pinned board current."""

import asyncio
import logging
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial

import discord
from msgspec import DecodeError

from bot import logs
from bot.delivery import access
from bot.delivery.command_links import CommandLinks
from bot.delivery.render_queue import Picture, RenderQueue
from bot.referee.documents import encode
from bot.referee.fight_record import open_row
from bot.referee.posting.board import footer
from bot.referee.referee import Referee
from bot.referee.timing import clock
from bot.store.queries import deliveries, games, outbox, portraits
from bot.store.rows import FightRow
from bot.tasks import Tasks
from bot.voice.boards import text_board
from bot.voice.markup import MESSAGE, pages
from bot.voice.messages import Post
from rules.board import board_of
from rules.games import GAMES
from rules.view import Board

RETRY = 600
# Only so many are read, drawn and held in memory at a time.
AT_ONCE = 16

log = logging.getLogger(__name__)


@dataclass
class Drawn:
    row: FightRow
    board: Board
    text: str
    # The names of those on it, by id.
    names: dict[str, str]


class Boards:
    def __init__(
        self,
        client: discord.Client,
        referee: Referee,
        tasks: Tasks,
        wake: Callable[[int], None],
        links: CommandLinks,
        removed: Container[int],
    ) -> None:
        self._links, self._removed = links, removed
        self._client, self._referee, self._tasks, self._wake = client, referee, tasks, wake
        # Whether each board being edited must be edited again.
        self._editing: dict[str, bool] = {}
        self._room = asyncio.Semaphore(AT_ONCE)
        self.render_queue = RenderQueue()

    async def drawn(self, fight: str) -> Drawn | None:
        async with self._referee.database.reading() as connection:
            row = await games.fight(connection, fight)
        if row is None:
            return None
        try:
            campaign, people, record = open_row(row)
        except DecodeError:
            # Its channel's other posts must not wait for it.
            return None
        clock.allow_for_outage(record, campaign.calendar)
        game = GAMES[campaign.ruleset]
        board = board_of(game, record.fight)
        beneath = pages(footer(game, people, record), "\n", room=900)
        return Drawn(
            row.fight,
            board,
            text_board(board, beneath[0] if beneath else ""),
            {c.id: c.name for c in record.fight.present},
        )

    async def picture(self, drawn: Drawn, *, patient: bool) -> Picture | None:
        allowed = access.permissions_in(self._client, drawn.row.guild_id, drawn.row.home_id, drawn.row.channel_id)
        if not (allowed and allowed.attach_files):
            return None
        async with self._referee.database.reading() as connection:
            faces = await portraits.by_name(connection, drawn.names)
        return await self.render_queue.draw(drawn.board, faces, patient=patient)

    def want(self, fight: str) -> None:
        if fight not in self._editing:
            self._tasks.cancel(fight)
            self._tasks.start(partial(self._keep_current, fight))
        self._editing[fight] = True

    def _later(self, fight: str, seconds: float) -> None:
        async def soon() -> None:
            self.want(fight)

        self._tasks.later(fight, seconds, soon)

    async def _keep_current(self, fight: str) -> None:
        try:
            while self._editing[fight]:
                async with self._room:
                    self._editing[fight] = False
                    drawn = await self.drawn(fight)
                    if drawn and drawn.row.board_id and drawn.row.guild_id not in self._removed:
                        await self._refresh(drawn, drawn.row.board_id)
        except Exception as error:
            logs.failed(log, f"The board of fight {fight} failed, and will be tried again", error)
            self._later(fight, RETRY)
        finally:
            del self._editing[fight]

    async def _refresh(self, drawn: Drawn, board: int) -> None:
        row = drawn.row
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(board)
        try:
            if row.board_wanted != row.board_shown:
                picture = await self.picture(drawn, patient=True)
                files = [picture.file()] if picture else []
                await message.edit(
                    content=self._links.linked(drawn.text, MESSAGE),
                    attachments=files,
                    allowed_mentions=discord.AllowedMentions.none(),
                )
            pinned = await self._pin(message, row)
        except access.FAULTS as error:
            if access.code_of(error) == access.UNKNOWN_MESSAGE:
                await self._post_again(row, board)
                return
            log.warning("The board of fight %s could not be edited: %s", row.id, logs.cause(error))
            # After a refusal, the next post to get through brings another try.
            if not access.needs_mending(error):
                self._later(row.id, max(RETRY, getattr(error, "retry_after", 0)))
            return
        if (row.board_shown, row.board_pinned) != (row.board_wanted, pinned):
            async with self._referee.database.writing() as connection:
                await deliveries.amend_board(
                    connection, row.id, board, board_shown=row.board_wanted, board_pinned=pinned
                )

    async def pin_at_once(self, row: FightRow, board: int) -> bool:
        """Whether it is pinned. If not, that is tried again with its next edit."""
        message = self._client.get_partial_messageable(row.channel_id).get_partial_message(board)
        try:
            return await self._pin(message, row)
        except access.FAULTS:
            return False

    async def _pin(self, message: discord.PartialMessage, row: FightRow) -> bool:
        """A finished fight's board is unpinned, since a channel holds only so many. Returns whether it is pinned."""
        allowed = access.permissions_in(self._client, row.guild_id, row.home_id, row.channel_id)
        if row.live == row.board_pinned or not (allowed and allowed.pin_messages):
            return row.board_pinned
        try:
            await (message.pin() if row.live else message.unpin())
        except discord.HTTPException as error:
            if not access.needs_mending(error) or error.code in (access.UNKNOWN_MESSAGE, access.ARCHIVED):
                raise
            log.warning("The board of fight %s could not be pinned or unpinned: %s", row.id, error)
        return row.live

    async def _post_again(self, row: FightRow, board: int) -> None:
        post = Post(f"b{board:x}", board_of=row.id)
        async with self._referee.database.writing() as connection:
            await games.lock_campaign(connection, row.campaign_id)
            current = await deliveries.amend_board(connection, row.id, board, board_id=None, board_pinned=False)
            if current and row.live:
                await outbox.add(
                    connection, row.campaign_id, row.guild_id, row.channel_id, self._referee.now, [encode(post)]
                )
        self._wake(row.channel_id)
