"""/fight status."""

from bot.features.channel.board import footer
from bot.interactions.slash import Commands
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.store.queries import portraits
from bot.voice import boards, prompts
from bot.voice.markup import plain
from bot.voice.messages import Reply
from bot.voice.prose import prose
from rules import orders
from rules.board import board_of
from rules.state import Combatant

commands = Commands()


@commands.slash("fight status", "The board, and who is awaited", reads=True)
async def status(ctx: CommandContext) -> Reply:
    record = ctx.latest
    board = board_of(ctx.game, record.fight, secrets=is_gm(ctx))
    lines = [boards.heading(board), *boards.full_rows(board), *footer(ctx)]
    faces = await portraits.by_name(ctx.connection, {c.id: c.name for c in record.fight.present})
    if not ctx.scene.has_live_fight:
        return Reply("\n".join(lines), picture=board, portraits=faces)
    lines += [line for c in record.fight.present if c.sheet.player == ctx.user for line in order_lines(ctx, c)]
    return Reply(
        "\n".join(lines), prompts.rows_for(ctx.scene, record.at), picture=board if board.rows else None, portraits=faces
    )


def order_lines(ctx: CommandContext, combatant: Combatant) -> list[str]:
    if (order := combatant.order) is None:
        return []
    state = (
        "declared" if combatant.declared and not combatant.acted else "for next round" if combatant.acted else "private"
    )
    line = f"Order for {plain(combatant.name)} ({state}): {plain(orders.in_words(ctx.scene, order))}"
    return [line, *([prose(order.text)] if order.text else [])]
