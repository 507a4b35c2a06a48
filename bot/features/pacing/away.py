"""Going away and coming back, at a player's or a GM's word."""

from bot import durations
from bot.referee import absence
from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.voice.markup import mention, when
from bot.voice.messages import Reply
from rules.refusal import Refused


def away(ctx: CommandContext, span: str | None, player: int | None = None) -> Reply:
    """`span` is a length of time, or "back". Only a GM may leave it out, for "until her next command"."""
    if player is not None and player != ctx.user:
        require_gm(ctx)
    player = player or ctx.user
    if player not in ctx.people.gms and not any(sheet.player == player for sheet in ctx.scene.everyone()):
        raise Refused(f"Only those who play in {ctx.campaign.name} can be away from it. /character list names them.")
    if span is not None and span.strip().lower() in ("back", "none", "off"):
        if player in ctx.scene.absent:
            absence.bring_back(ctx, player)
        elif not ctx.scene.events:
            who = "You are" if player == ctx.user else "That player is"
            raise Refused(f"{who} not marked away. Give a time, such as 3d, to go away.")
        return Reply(f"{mention(player)} is back on the register.")
    until = None
    if span is not None:
        until = ctx.now + durations.parse_within(span, 5 * durations.MINUTE, 365 * durations.DAY, "Time away")
    absence.send_away(ctx, player, until, "asked" if player == ctx.user else "gm")
    return Reply(
        f"Away {f'until {when(until)}' if until else 'until the next command'}: no waiting and no pings in this "
        "campaign. /orders says what is done meanwhile, and `/away for:back` ends it early."
    )
