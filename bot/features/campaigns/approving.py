"""The GM's side of approval: requiring it, and giving it."""

from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.referee.posting import approvals
from bot.voice import table_events
from bot.voice.markup import names
from bot.voice.messages import Reply
from rules import limits, roster
from rules.names import listed
from rules.refusal import Refused
from rules.state import Sheet


def set_required(ctx: CommandContext, required: bool) -> Reply:
    require_gm(ctx)
    if ctx.campaign.needs_approval == required:
        raise Refused(f"Sheets {'need' if required else 'do not need'} your approval as it is.")
    ctx.campaign.needs_approval = required
    if required:
        news = "A new or changed sheet now needs a GM's approval before it is played. Those on the register stand."
    else:
        news = "Sheets no longer need a GM's approval."
    ctx.scene.tell(table_events.Announced(news))
    _admit(ctx, [sheet for sheets in approvals.waiting(ctx).values() for sheet in sheets])
    return Reply("Done, and announced.")


def approve(ctx: CommandContext, key: str) -> Reply:
    require_gm(ctx)
    if not (sheets := approvals.waiting(ctx).get(key)):
        raise Refused("That sheet has been approved, changed or retired since. /character list shows who is waiting.")
    ctx.label = f"the approval of {listed(sheet.name for sheet in sheets)}"
    _admit(ctx, sheets)
    return Reply(f"Approved: {names(sheet.name for sheet in sheets)}.")


def _admit(ctx: CommandContext, sheets: list[Sheet]) -> None:
    """Those who asked to join this channel's fight join it. The players of the rest are told."""
    scene = ctx.scene
    to_tell: dict[int | None, list[str]] = {}
    for sheet in sheets:
        submission = ctx.campaign.unapproved.pop(sheet.id)
        has_room = scene.has_live_fight and len(scene.live.present) < limits.COMBATANTS
        if has_room and submission.fight == ctx.latest.id and not ctx.game.is_down(sheet):
            roster.join(scene, sheet, submission.side)
        else:
            to_tell.setdefault(sheet.player, []).append(sheet.name)
    for player, approved in to_tell.items():
        scene.tell(table_events.Announced(f"has the GM's approval to play {listed(approved)}.", player))
