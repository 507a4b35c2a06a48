"""How a fight's prompt should read now, and how it is left once it has been answered."""

from collections.abc import Collection
from itertools import groupby

from msgspec.structs import replace

from bot.features.channel import results
from bot.features.channel.state import FightPosts, Prompt, messages
from bot.referee.context import CommandContext
from bot.referee.documents import AnyFight
from bot.voice import boards, layout, prompts
from bot.voice.markup import CARD, CARDS, ROOM, bold, length, mention, names, pages, plain, small
from bot.voice.messages import Card, Post
from bot.voice.narration import SOURCES
from bot.voice.prompts import Wanted
from rules import orders, roster
from rules.board import board_of
from rules.view import Board

GREY = 0x80848E


def wanted(ctx: CommandContext) -> list[Wanted]:
    """What the fight asks for. While every GM is away their questions are answered at once, so those are left out."""
    return [one for one in ctx.latest.wanted(ctx.gms) if not (one.ask.gm and ctx.scene.gms_away)]


def _opening_lines(ctx: CommandContext, pinged: Collection[int]) -> list[str]:
    fight = ctx.latest.fight
    if fight.paused:
        gms = [mention(gm) for gm in ctx.gms if gm in pinged]
        return [" ".join([*gms, "**Paused**, and the clock is stopped, until the GM presses Resume."])]
    lines = prompts.asking_lines(wanted(ctx), f"Round {fight.round}", pinged)
    if fight.under_way or lines:
        return lines or [f"**Round {fight.round}** goes on."]
    if len(roster.sides_standing(ctx.scene)) > 1:
        return ["There is still time to **Join**. GM: press **Begin** when everyone is here."]
    if any(c.sheet.is_npc for c in fight.present):
        return ["The enemy is here. Players: press **Join**."]
    return ["Players: press **Join**. GM: add the enemy, then press **Begin**."]


def standings(ctx: CommandContext, prompt: Prompt, board: Board) -> str:
    """How everyone stands, leaving out the enemies who fell in earlier rounds."""
    rows = zip(board.rows, ctx.latest.fight.present, strict=True)
    shown = [row for row, c in rows if c.id not in prompt.out_earlier or ctx.scene.is_up(c)]
    return boards.standings(replace(board, rows=shown))


def note_declarations(ctx: CommandContext, prompt: Prompt, fight: AnyFight) -> None:
    """Keep in brief what has been declared in this state of the fight. A hold is left out, since its result says it."""
    if prompt.declared is not None:
        waiting = ((c.name, c.order) for c in fight.present if c.declared and c.order and not c.acted)
        prompt.declared |= {
            name: orders.in_words(ctx.scene, replace(order, weapon=None)) + SOURCES[order.source]
            for name, order in waiting
            if order.action != "hold"
        }


def _declared_in_brief(prompt: Prompt) -> str:
    runs = groupby((prompt.declared or {}).items(), key=lambda pair: pair[1])
    said = [f"{names(name for name, _ in run)} to {plain(intent)}" for intent, run in runs]
    return small(f"Declared for round {prompt.round}: {' · '.join(said)}") if said else ""


def _declarations(ctx: CommandContext) -> list[str]:
    lines = []
    for c in ctx.scene.live.present:
        if c.declared and c.order and not c.acted:
            lines.append(f"{bold(c.name)} will {plain(orders.in_words(ctx.scene, c.order))}{SOURCES[c.order.source]}.")
            if c.order.action == "other":
                lines.append(layout.quoted_or_linked(c.order.text, c.order.link))
    return lines


def _answered(ctx: CommandContext) -> str:
    """Those whose orders are in, but still private."""
    players = (c for c in ctx.scene.live.present if not c.sheet.is_npc)
    given = [c.name for c in players if c.order and not (c.declared or c.acted)]
    return f"Orders are in from {names(given)}." if given else ""


def _roster(ctx: CommandContext) -> str:
    fight = ctx.latest.fight
    sheets = {c.name: boards.summary(ctx.game, c.sheet) for c in fight.present if c.sheet.player}
    return boards.lobby_roster(board_of(ctx.game, fight), sheets)


def _how_things_stand(ctx: CommandContext, prompt: Prompt) -> list[str]:
    """Paragraphs, the most needed first."""
    if not prompt.round:
        return [_roster(ctx), _answered(ctx), *prompt.notices]
    board = board_of(ctx.game, ctx.latest.fight)
    heading = bold(f"Round {board.round} so far")
    turns = layout.as_text(prompt.so_far, heading)
    orders_in = "\n".join(filter(None, [*_declarations(ctx), _answered(ctx)]))
    if orders_in and not prompt.so_far:
        orders_in = f"{heading}\n{orders_in}"
    # In the first round the board is just above.
    is_fresh = board.round == 1 and not any(row.severity for row in board.rows)
    return [*turns, orders_in, "" if is_fresh else standings(ctx, prompt, board)]


def _with_results(ctx: CommandContext, prompt: Prompt, text: str, beneath: list[str]) -> Post:
    """The text, the last of the prompt's results, and as many of the paragraphs `beneath` as there is room for."""
    post = Post(cards=results.last_cards(ctx, prompt.results))
    as_text = ctx.state(FightPosts).no_cards
    room = ROOM - length(text) - 2 if as_text else min(CARD, CARDS - sum(card.size for card in post.cards))
    more = small("`/fight status` has the rest.")
    found = pages(beneath, room=room - length(more) - 1) if room > 200 else []
    fitted = f"{found[0]}\n{more}" if len(found) > 1 else "".join(found)
    post.text = "\n\n".join(filter(None, [text, fitted if as_text else ""]))
    post.cards += [Card(fitted, GREY)] if fitted and not as_text else []
    return post


def as_it_stands(ctx: CommandContext, prompt: Prompt) -> Post:
    lines = [*_opening_lines(ctx, prompt.pinged), *(prompt.notices if prompt.round else [])]
    text, record = pages(lines, "\n")[0], ctx.latest
    post = _with_results(ctx, prompt, text, _how_things_stand(ctx, prompt))
    post.pings, post.needed = [user for user in prompt.pinged if mention(user) in text], True
    post.rows = prompts.with_dice(prompts.rows_for(ctx.scene, record.at), record.id, prompt.dice + prompt.dice_so_far)
    return post


def _as_left(ctx: CommandContext, prompt: Prompt) -> Post | None:
    """Only what is worth scrolling back to, which may be nothing."""
    record = ctx.latest
    if prompt.round:
        summary = "\n".join(filter(None, [prompt.standings, _declared_in_brief(prompt)]))
        post = _with_results(ctx, prompt, "", [*layout.as_text(prompt.so_far), summary])
        return replace(post, rows=prompts.with_dice([], record.id, prompt.dice + prompt.dice_so_far))
    if not record.fight.under_way:
        return None
    buttons = [button for button in prompts.lobby_row(record.at) if button.id.action != "begin"]
    return Post(f"{_roster(ctx)}\n{small('The fight has begun, but latecomers may still join.')}", rows=[buttons])


def close(ctx: CommandContext) -> None:
    """Edit the fight's prompt for the last time, and delete every nudge."""
    state, kept = ctx.state(FightPosts), messages(ctx)
    if state.prompt:
        kept.leave(state.prompt.key, _as_left(ctx, state.prompt))
    for key in state.nudges:
        kept.show(key, None)
    state.prompt, state.nudges = None, {}


def push_up(ctx: CommandContext, posts: int) -> None:
    """Note that so many more posts have gone beneath the prompt."""
    if ctx.fight_record and (prompt := ctx.state(FightPosts).prompt):
        prompt.posts_below += posts


def leave_behind(ctx: CommandContext) -> None:
    """Close a moved fight's prompt: in its old channel, and in this one if it was still waiting to be sent."""
    earlier = len(ctx.posts)
    close(ctx)
    ctx.post(*(replace(post, mark="") for _, post in ctx.posts[earlier:]))
