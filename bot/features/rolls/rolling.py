"""A roll that somebody makes of her own accord."""

from bot.referee import naming
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules import names
from rules.events import Spoke
from rules.options import Options


def roll(ctx: CommandContext, as_: str | None, skill: str, text: str | None, options: Options) -> Reply:
    sheet = ctx.scene.at_hand(naming.character(ctx, as_))
    if prose := names.clean_prose(text):
        ctx.scene.tell(Spoke(sheet.name, prose))
    ctx.game.roll(ctx.scene, sheet, skill, options)
    ctx.label = f"the roll for {sheet.name}"
    return Reply("Rolled. The result is in the channel.")
