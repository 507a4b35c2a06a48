"""Keeping a barred member out of a campaign, and the member's characters out of its fights."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.context import CommandContext
from bot.referee.documents import FORGOTTEN, CampaignNotes, Document, digest
from bot.referee.plugins import Plugin
from bot.referee.request import Handled
from bot.store.queries import games
from bot.voice import table_events
from rules import roster
from rules.names import listed
from rules.refusal import Refused

WITHDRAWAL = "the withdrawal of a barred member's characters"


class Bars(CampaignNotes, kw_only=True):
    # For each barred member, whether that member's characters are retired too.
    barred: dict[int, bool] = {}
    # The fingerprints of barred members who have since been forgotten.
    barred_forgotten: list[str] = []

    def has(self, campaign: str, member: int | None) -> bool:
        if member and self.barred_forgotten and _fingerprint(campaign, member) in self.barred_forgotten:
            return True
        return member in self.barred


def _fingerprint(campaign: str, member: int) -> str:
    return digest(f"{campaign} {member}")


def is_barred(ctx: CommandContext, member: int | None) -> bool:
    return ctx.state(Bars).has(ctx.campaign_id, member)


def lift(ctx: CommandContext, member: int) -> None:
    bars, fingerprint = ctx.state(Bars), _fingerprint(ctx.campaign_id, member)
    bars.barred.pop(member, None)
    bars.barred_forgotten = [other for other in bars.barred_forgotten if other != fingerprint]


def require_not_barred(ctx: CommandContext, member: int | None) -> None:
    """Refuse to bring a barred member into the campaign."""
    if is_barred(ctx, member):
        raise Refused("That player is barred from this campaign. A GM lets her back with /campaign bar and lift:true.")


class BarsPlugin(Plugin):
    def guard(self) -> None:
        """Refuse a barred member's command. A server's manager is never locked out, so that bar ends."""
        ctx = self.ctx
        if is_barred(ctx, ctx.request.user):
            if not ctx.request.manages_server:
                raise Refused(f"You are barred from {ctx.campaign.name}, until a GM lifts that. /privacy still works.")
            lift(ctx, ctx.user)

    def after_handler(self, handled: Handled) -> None:
        """Withdraw the characters of the barred and the forgotten, whom even an undo may have brought back."""
        if not handled.plays_on:
            return
        ctx, scene = self.ctx, self.ctx.scene
        retires = {FORGOTTEN: True} | ctx.state(Bars).barred
        for combatant in scene.live.present if scene.has_live_fight else []:
            if combatant.sheet.player in retires:
                roster.remove(scene, combatant)
                if ctx.request.user is None and combatant.sheet.player != FORGOTTEN:
                    ctx.describe(WITHDRAWAL)
        leaving = [s for s in scene.cast.values() if s.player is not None and retires.get(s.player)]
        if leaving := [sheet for sheet in leaving if sheet.id not in scene.busy]:
            ctx.retired.update({sheet.id: scene.cast.pop(sheet.id) for sheet in leaving})
            scene.tell(table_events.Announced(f"Retired: {listed(sheet.name for sheet in leaving)}."))


async def keep_fingerprint(connection: AsyncConnection, campaign: str, member: int) -> None:
    """Replace a barred member's id with a fingerprint, so that the bar outlasts the erasing of the member."""
    if (found := await games.campaign_at(connection, campaign)) is None:
        return
    row, notes = found[0], Document(found[0].staff)
    if member in notes[Bars].barred and _fingerprint(campaign, member) not in notes[Bars].barred_forgotten:
        notes[Bars].barred_forgotten.append(_fingerprint(campaign, member))
        await games.update_campaign(connection, campaign, row.body, notes.json)
