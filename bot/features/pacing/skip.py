"""/gm skip: what the deadline would do, done now."""

from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules import orders
from rules.refusal import Refused


def skip(ctx: CommandContext) -> Reply:
    require_gm(ctx)
    fight = ctx.scene.live
    if fight.paused:
        raise Refused("The fight is paused, and no deadline is running. Use /gm resume first.")
    if not fight.asks:
        raise Refused("The fight is not waiting for anyone. /fight begin begins it.")
    orders.lapse(ctx.scene, fight.asks, skipped=True)
    return Reply("Skipped. It does not count as a missed deadline.")
