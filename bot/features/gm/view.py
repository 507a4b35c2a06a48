"""What only a GM may look at: every sheet, and orders that are still private."""

from bot.features.characters import characters
from bot.features.fights.status import order_lines
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.voice import prompts
from bot.voice.markup import plain, small
from bot.voice.messages import Reply, in_rows
from rules.refusal import Refused


async def gm_view(ctx: CommandContext) -> Reply:
    scene, blocks = ctx.scene, []
    sheets = (
        [c.sheet for c in scene.live.present]
        if scene.has_live_fight
        else (await characters.current_sheets(ctx)).values()
    )
    for sheet in sheets:
        lines = characters.sheet_lines(ctx, sheet)
        if place := scene.place_of(sheet):
            lines += [f"- Side: {plain(place.side)}" + (f" · tactic: {place.tactic}" if place.tactic else "")]
            lines += order_lines(ctx, place)
        blocks.append("\n".join(lines))
    return Reply("\n\n".join(blocks) or "There is nobody to look at yet.")


def read_order(ctx: CommandContext, key: str) -> Reply:
    fight = ctx.scene.live
    if (ask := next((ask for ask in fight.asks if ask.key == key), None)) is None:
        raise Refused(STALE)
    lines = order_lines(ctx, fight[ask.who])
    if ask.kind == "stunt":
        lines.append(small("“Say what it does” adds an effect, your narration, or the terms of a roll."))
    return Reply("\n".join(lines), in_rows(prompts.choice_buttons(ask, ctx.latest.at)))
