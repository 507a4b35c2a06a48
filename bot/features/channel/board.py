"""The board: the pinned message that shows how a fight stands."""

from msgspec.structs import replace

from bot.features.channel.state import FightPosts, messages
from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord
from bot.referee.kept_messages import Shown
from bot.store.queries import outbox
from bot.voice import boards, prompts
from bot.voice.markup import bold, pages, plain, small
from bot.voice.messages import Post, Register
from bot.voice.narration import terms
from rules.board import board_of
from rules.view import Board

KEY = "board"


def footer(ctx: CommandContext) -> list[str]:
    """The lines beneath the board's rows: who is awaited, the pace, and any rulings."""
    record, fight = ctx.latest, ctx.latest.fight
    if fight.phase == "over":
        return []
    waiting = prompts.asking_lines(record.wanted(ctx.gms), f"Round {fight.round}")
    if fight.paused:
        waiting = ["**Paused.** The clock is stopped."]
    return [*waiting, small("\n".join([terms(fight.pace, record.deadline), *map(plain, ctx.game.rulings(fight))]))]


def register(board: Board, record: FightRecord) -> Register:
    """What the board's picture shows. Only the text says who is awaited, so that an order needs no new picture."""
    names = {c.id: c.name for c in record.fight.present}
    rows = [replace(row, awaited=False) for row in board.rows]
    return Register(replace(board, rows=rows), names, record.notes[FightPosts].edition)


def show(ctx: CommandContext) -> None:
    board, is_live = board_of(ctx.game, ctx.latest.fight), ctx.scene.has_live_fight
    text = boards.text_board(board, "".join(pages(footer(ctx), "\n", room=900)[:1]))
    # A finished fight's board is unpinned, since a channel holds only so many.
    messages(ctx).show(KEY, Post(text, picture=register(board, ctx.latest), pinned=is_live, needed=is_live))


def redraw(ctx: CommandContext) -> None:
    ctx.state(FightPosts).edition += 1


async def leave_behind(ctx: CommandContext) -> None:
    """The fight has moved to this channel. Its old board points here, and one that was never sent is dropped."""
    if old := ctx.state(FightPosts).shown.get(KEY):
        await outbox.cancel(ctx.connection, ctx.request.channel, old.mark)
    messages(ctx).leave(KEY, Post(f"{bold(ctx.latest.fight.name)} has moved to <#{ctx.request.channel}>."))


async def find_again(ctx: CommandContext) -> None:
    """Take the channel's pinned message for the board of a fight whose notes were lost."""
    shown, channel = ctx.state(FightPosts).shown, ctx.request.channel
    if KEY not in shown and (mark := await outbox.latest_pinned(ctx.connection, channel)):
        shown[KEY] = Shown(channel, mark)
