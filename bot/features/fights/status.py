"""Looking at fights: the board, the GM's view, and what waits on whom."""

from bot.referee.context import Desk
from bot.referee.posting import footer
from bot.voice import boards, prompts
from bot.voice.markup import plain, prose
from bot.voice.messages import Reply
from rules import orders
from rules.board import board_of
from rules.state import Combatant


def status(desk: Desk) -> Reply:
    bout = desk.latest
    board = board_of(desk.game, bout.fight, secrets=desk.is_gm)
    lines = [boards.heading(board), *boards.full_rows(board), *footer(desk.game, desk.staff, bout)]
    if not desk.scene.has_live_fight:
        return Reply("\n".join(lines), picture=board)
    lines += [line for c in bout.fight.present if c.sheet.player == desk.user for line in order_lines(desk, c)]
    return Reply("\n".join(lines), prompts.rows_for(bout.fight, bout.at), picture=board if board.rows else None)


def order_lines(desk: Desk, combatant: Combatant) -> list[str]:
    if (order := combatant.order) is None:
        return []
    state = (
        "declared" if combatant.declared and not combatant.acted else "for next round" if combatant.acted else "private"
    )
    line = f"Order for {plain(combatant.name)} ({state}): {plain(orders.in_words(desk.scene, order))}"
    return [line, *([prose(order.text)] if order.text else [])]
