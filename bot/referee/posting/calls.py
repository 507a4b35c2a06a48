"""The post that has a fight's buttons, as it should read now and as it is left once it has been answered."""

from collections.abc import Collection
from itertools import groupby

from msgspec.structs import replace

from bot.referee.context import CommandContext
from bot.referee.documents import AnyFight, Call, digest, encode
from bot.referee.fight_record import FightRecord
from bot.voice import boards, prompts
from bot.voice.markup import CARD, CARDS, ROOM, bold, length, mention, names, pages, plain, small
from bot.voice.messages import Card, Post
from bot.voice.posts import laid_out, quoted_or_linked
from bot.voice.prompts import Wanted
from rules import orders, roster
from rules.board import board_of
from rules.state import Source

GREY = 0x80848E
_SOURCES: dict[Source, str] = {
    "given": "",
    "standing": " (standing order)",
    "fallback": " (in absence)",
    "tactic": " (autopilot)",
}


def wanted(ctx: CommandContext, record: FightRecord) -> list[Wanted]:
    """While every GM is away, their questions are answered at once, so they are not put."""
    return [one for one in record.wanted(ctx.people) if not (one.ask.gm and ctx.scene.gms_away)]


def opening_lines(ctx: CommandContext, record: FightRecord, pinged: Collection[int]) -> list[str]:
    fight = record.fight
    if fight.paused:
        gms = [mention(gm) for gm in ctx.people.gms if gm in pinged]
        return [" ".join([*gms, "**Paused**, and the clock is stopped, until the GM presses Resume."])]
    lines = prompts.call_lines(wanted(ctx, record), f"Round {fight.round}", pinged)
    if fight.under_way or lines:
        return lines or [f"**Round {fight.round}** goes on."]
    if len(roster.sides_standing(ctx.scene)) > 1:
        return ["There is still time to **Join**. GM: press **Begin** when everyone is here."]
    if any(c.sheet.is_npc for c in fight.present):
        return ["The enemy is here. Players: press **Join**."]
    return ["Players: press **Join**. GM: add the enemy, then press **Begin**."]


def standings(ctx: CommandContext, record: FightRecord, call: Call) -> str:
    board = board_of(ctx.game, record.fight)
    rows = zip(board.rows, record.fight.present, strict=True)
    board.rows = [row for row, c in rows if c.id not in call.out_earlier or ctx.scene.is_up(c)]
    return boards.standings(board)


def note_declarations(ctx: CommandContext, call: Call, fight: AnyFight) -> None:
    """Keep in brief what has been declared in this state of the fight. A hold is left out, since its result says it."""
    if call.declared is not None:
        waiting = ((c.name, c.order) for c in fight.present if c.declared and c.order and not c.acted)
        call.declared |= {
            name: orders.in_words(ctx.scene, replace(order, weapon=None)) + _SOURCES[order.source]
            for name, order in waiting
            if order.action != "hold"
        }


def _declared_in_brief(call: Call) -> str:
    runs = groupby((call.declared or {}).items(), key=lambda pair: pair[1])
    said = [f"{names(name for name, _ in run)} to {plain(intent)}" for intent, run in runs]
    return small(f"Declared for round {call.round}: {' · '.join(said)}") if said else ""


def _declarations(ctx: CommandContext) -> list[str]:
    lines = []
    for c in ctx.scene.live.present:
        if c.declared and c.order and not c.acted:
            lines.append(f"{bold(c.name)} will {plain(orders.in_words(ctx.scene, c.order))}{_SOURCES[c.order.source]}.")
            if c.order.action == "other":
                lines.append(quoted_or_linked(c.order.text, c.order.link))
    return lines


def _answered(ctx: CommandContext) -> str:
    """Those whose orders are in, but still private."""
    players = (c for c in ctx.scene.live.present if not c.sheet.is_npc)
    given = [c.name for c in players if c.order and not (c.declared or c.acted)]
    return f"Orders are in from {names(given)}." if given else ""


def _roster(ctx: CommandContext, record: FightRecord) -> str:
    sheets = {
        c.name: " · ".join(list(ctx.game.describe(c.sheet).values())[:2])
        for c in record.fight.present
        if c.sheet.player
    }
    return boards.lobby_roster(board_of(ctx.game, record.fight), sheets)


def _state(ctx: CommandContext, record: FightRecord, call: Call) -> list[str]:
    """Paragraphs on how things stand, the most needed first."""
    if not call.round:
        return [_roster(ctx, record), _answered(ctx), *call.notices]
    heading = bold(f"Round {record.fight.round} so far")
    orders_in = "\n".join(filter(None, [*_declarations(ctx), _answered(ctx)]))
    so_far = (
        [*laid_out(call.so_far, heading), orders_in]
        if call.so_far
        else [f"{heading}\n{orders_in}"]
        if orders_in
        else []
    )
    # In the first round the board is just above.
    is_fresh = record.fight.round == 1 and not any(row.severity for row in board_of(ctx.game, record.fight).rows)
    return [*so_far, "" if is_fresh else standings(ctx, record, call)]


def _fitted(paragraphs: list[str], room: int) -> str:
    more = small("`/fight status` has the rest.")
    found = pages(paragraphs, room=room - length(more) - 1) if room > 200 else []
    return f"{found[0]}\n{more}" if len(found) > 1 else "".join(found)


def as_it_stands(ctx: CommandContext, record: FightRecord, call: Call) -> Post:
    """Its mark is the call's own."""
    lines = opening_lines(ctx, record, call.pinged)
    text = pages([*lines, *(call.notices if call.round else [])], "\n")[0]
    post = Post(call.mark, text, [user for user in call.pinged if mention(user) in text], cards=list(call.cards))
    post.rows = prompts.with_dice(prompts.rows_for(ctx.scene, record.at), record.id, call.dice + call.dice_so_far)
    if record.bookkeeping.no_cards:
        post.text = "\n\n".join(filter(None, [text, _fitted(_state(ctx, record, call), ROOM - length(text) - 2)]))
    elif state := _fitted(_state(ctx, record, call), min(CARD, CARDS - sum(card.size for card in call.cards))):
        post.cards.append(Card(state, GREY))
    return post


def edit(ctx: CommandContext, record: FightRecord, call: Call) -> list[Post]:
    """Nothing, if it already reads as it should."""
    post = as_it_stands(ctx, record, call)
    was, call.shown = call.shown, digest(encode(post))
    return [] if call.shown == was else [replace(post, mark=ctx.new_id(), replaces=call.mark, needed=True)]


def close(ctx: CommandContext, record: FightRecord, call: Call) -> Post:
    """The edit that leaves only what is worth scrolling back to. A call that had none of that is deleted."""
    post = Post(ctx.new_id(), replaces=call.mark)
    if not call.round:
        if record.fight.under_way:
            post.text = f"{_roster(ctx, record)}\n{small('The fight has begun, but latecomers may still join.')}"
            post.rows = [[button for button in prompts.lobby_row(record.at) if button.id.action != "begin"]]
        return post
    rest = [*laid_out(call.so_far), "\n".join(filter(None, [call.standings, _declared_in_brief(call)]))]
    post.cards = list(call.cards)
    if text := _fitted(
        rest, min(ROOM if record.bookkeeping.no_cards else CARD, CARDS - sum(c.size for c in call.cards))
    ):
        if record.bookkeeping.no_cards:
            post.text = text
        else:
            post.cards.append(Card(text, GREY))
    if post.flattened:
        post.rows = prompts.with_dice([], record.id, call.dice + call.dice_so_far)
    return post


def close_all(ctx: CommandContext, record: FightRecord) -> list[Post]:
    """Close the call, and delete every nudge."""
    bookkeeping = record.bookkeeping
    posts = [close(ctx, record, bookkeeping.call)] if bookkeeping.call else []
    posts += [Post(ctx.new_id(), replaces=nudge.mark) for nudge in bookkeeping.nudges]
    bookkeeping.call, bookkeeping.nudges = None, []
    return posts
