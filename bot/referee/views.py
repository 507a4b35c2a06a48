"""Looking at fights: the board, the GM's view, and what waits on whom."""

from typing import Any

from bot.referee import characters, clock
from bot.referee.bout import Bout, open_row
from bot.referee.desk import STALE, Desk
from bot.referee.documents import Staff
from bot.store import games
from bot.voice import boards, prompts
from bot.voice.markup import bold, mention, plain, prose, small, when
from bot.voice.messages import Reply, in_rows
from bot.voice.shared import terms
from rules import asks, orders
from rules.board import board_of
from rules.names import listed
from rules.refusal import Refused
from rules.ruleset import RuleSet
from rules.state import Combatant


def footer(game: RuleSet[Any, Any], staff: Staff, bout: Bout) -> list[str]:
    """What goes beneath the board."""
    fight = bout.fight
    if fight.phase == "over":
        return []
    waiting = ["**Paused.** The clock is stopped."] if fight.paused else prompts.wanted_lines(bout.wanted(staff))
    return [*waiting, small("\n".join([terms(fight.pace, bout.deadline), *map(plain, game.rulings(fight))]))]


def status(desk: Desk) -> Reply:
    bout = desk.latest
    board = board_of(desk.game, bout.fight, secrets=desk.is_gm)
    lines = [boards.heading(board), *boards.full_rows(board), *footer(desk.game, desk.staff, bout)]
    if not desk.scene.has_live_fight:
        return Reply("\n".join(lines), picture=board)
    lines += [line for c in bout.fight.present if c.sheet.player == desk.user for line in _order_lines(desk, c)]
    return Reply("\n".join(lines), prompts.rows_for(bout.fight, bout.at), picture=board if board.rows else None)


def _order_lines(desk: Desk, combatant: Combatant) -> list[str]:
    if (order := combatant.order) is None:
        return []
    state = (
        "declared" if combatant.declared and not combatant.acted else "for next round" if combatant.acted else "private"
    )
    line = f"Order for {plain(combatant.name)} ({state}): {plain(orders.in_words(desk.scene, order))}"
    return [line, *([prose(order.text)] if order.text else [])]


async def gm_view(desk: Desk) -> Reply:
    desk.require_gm()
    scene, blocks = desk.scene, []
    sheets = (
        [c.sheet for c in scene.live.present]
        if scene.has_live_fight
        else (await characters.current_sheets(desk)).values()
    )
    for sheet in sheets:
        lines = characters.sheet_lines(desk, sheet)
        if place := scene.place_of(sheet):
            lines += [f"- Side: {plain(place.side)}" + (f" · tactic: {place.tactic}" if place.tactic else "")]
            lines += _order_lines(desk, place)
        blocks.append("\n".join(lines))
    return Reply("\n\n".join(blocks) or "There is nobody to look at yet.")


def read_order(desk: Desk, key: str) -> Reply:
    desk.require_gm()
    fight = desk.scene.live
    if (ask := next((ask for ask in fight.asks if ask.key == key), None)) is None:
        raise Refused(STALE)
    hint = small("/gm stunt can name the skill and difficulty of a roll.")
    lines = [*_order_lines(desk, fight[ask.who]), *[hint] * (ask.kind == "stunt")]
    return Reply("\n".join(lines), in_rows(prompts.choice_buttons(ask, desk.latest.at)))


async def waiting(desk: Desk) -> Reply:
    mine, held = [], []
    for row in await games.live_fights(desk.connection, desk.call.guild):
        campaign, staff, bout = open_row(row)
        clock.allow_for_outage(bout, campaign.calendar)
        fight, is_gm = bout.fight, desk.user in staff.gms
        where = f"- {bold(fight.name)} in <#{row.channel_id}>"
        wanted = [] if fight.paused else bout.wanted(staff)
        for one in (one for one in wanted if desk.user in one.users):
            what = f"an order for {one.name}" if one.ask.kind == "order" else one.ask.question
            mine.append(
                (one.due or float("inf"), f"{where}: {plain(what)}" + (f", by {when(one.due)}" if one.due else ""))
            )
        if is_gm:
            held.append(f"{where}: {_held_by(bout, wanted)}")
    lines = (
        ["**Waiting on you**", *(line for _, line in sorted(mine))]
        if mine
        else ["Nothing on this server waits on you."]
    )
    return Reply("\n".join([*lines, *(["", "**Your fights as GM**", *held] if held else [])]))


def _held_by(bout: Bout, wanted: list[prompts.Wanted]) -> str:
    if bout.fight.paused:
        return "paused, until you use /gm resume"
    if not wanted:
        return "not begun"
    who = dict.fromkeys(
        "a GM" if one.ask.gm else f"{plain(one.name)} ({mention(one.users[0])})" if one.users else "Carry on"
        for one in wanted
    )
    due = min((one.due for one in wanted if one.due), default=None)
    stage = f"round {bout.fight.round}" if bout.fight.round else "the lobby"
    return f"{stage} waits for {listed(who)}" + (f", until {when(due)}" if due else "")


async def glance(desk: Desk) -> dict[str, Any]:
    """The state as the script runner prints it."""
    if not desk.has_campaign:
        return {"fight": None, "characters": {}}
    scene, fight = desk.scene, desk.scene.fight
    found = {}
    for sheet in (await characters.current_sheets(desk)).values():
        place = fight.get(sheet.id) if fight else None
        found[sheet.name] = {**desk.game.glance(sheet, scene.place_of(sheet)), "gone": bool(place and place.gone)}
    if fight is None:
        return {"fight": None, "characters": found}
    for place in fight.combatants:
        if place.sheet.is_npc and place.removed:
            found.setdefault(place.name, {**desk.game.glance(place.sheet, None), "gone": True})
    awaited = [row.name for row in board_of(desk.game, fight).rows if row.awaited]
    if not desk.game.declares and fight.under_way:
        turn = asks.whose_turn(scene)
        awaited = [name for name in awaited if turn and name == turn.name]
    order = [c.name for c in fight.present]
    state = {"round": fight.round, "phase": fight.phase, "paused": fight.paused, "order": order, "waiting_on": awaited}
    return {"fight": state, "characters": found}
