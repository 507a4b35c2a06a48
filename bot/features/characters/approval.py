"""Where a campaign requires it, a player's new or changed sheet waits for a GM's approval."""

from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import Submission
from rules import roster
from rules.state import Sheet


def submit(ctx: CommandContext, sheet: Sheet) -> None:
    """Call it once the sheet has been made or changed. One who is in a lobby steps out until she is approved."""
    earlier = ctx.campaign.unapproved.get(sheet.id)
    if not ctx.campaign.needs_approval or (is_gm(ctx) and earlier is None):
        return
    submission = ctx.campaign.unapproved[sheet.id] = earlier or Submission(key="")
    submission.key = ctx.request.key
    if place := ctx.scene.place_of(sheet):
        submission.fight, submission.side = ctx.latest.id, place.side
        roster.remove(ctx.scene, place)
