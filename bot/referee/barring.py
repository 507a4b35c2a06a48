"""Keeping a barred member out of a campaign, and her characters out of its fights."""

from bot.referee.context import CommandContext
from bot.referee.documents import FORGOTTEN, digest
from bot.voice import table_events
from rules import roster
from rules.names import listed
from rules.refusal import Refused


def fingerprint(campaign: str, member: int) -> str:
    """What a bar keeps in place of the id of a member who has been forgotten."""
    return digest(f"{campaign} {member}")


def is_barred(ctx: CommandContext, member: int | None) -> bool:
    people = ctx.people
    if member and people.barred_forgotten and fingerprint(ctx.campaign_id, member) in people.barred_forgotten:
        return True
    return member in people.barred


def lift(ctx: CommandContext, member: int) -> None:
    people, mark = ctx.people, fingerprint(ctx.campaign_id, member)
    people.barred.pop(member, None)
    people.barred_forgotten = [other for other in people.barred_forgotten if other != mark]


def require_not_barred(ctx: CommandContext, member: int | None) -> None:
    """For a member whom a command would bring into the campaign."""
    if is_barred(ctx, member):
        raise Refused("That player is barred from this campaign. A GM lets her back with /campaign bar and lift:true.")


def admit_caller(ctx: CommandContext) -> None:
    """Refuse a barred member's command. A server's manager is never locked out, so her bar ends."""
    if not (ctx.has_campaign and is_barred(ctx, ctx.request.user)):
        return
    if not ctx.request.manages_server:
        raise Refused(f"You are barred from {ctx.campaign.name}, until a GM lifts that. /privacy still works.")
    lift(ctx, ctx.user)


def withdraw(ctx: CommandContext, players: dict[int, bool]) -> None:
    """Take these players' characters out of this channel's fight, and retire those of the players marked True."""
    scene = ctx.scene
    for combatant in scene.live.present if scene.has_live_fight else []:
        if combatant.sheet.player in players:
            roster.remove(scene, combatant)
    leaving = [s for s in scene.cast.values() if s.player is not None and players.get(s.player)]
    if leaving := [sheet for sheet in leaving if sheet.id not in scene.busy]:
        ctx.retired |= {sheet.id: scene.cast.pop(sheet.id) for sheet in leaving}
        scene.tell(table_events.Announced(f"Retired: {listed(sheet.name for sheet in leaving)}."))


def keep_out(ctx: CommandContext) -> None:
    """Run after every command, since an undo or a rewind can bring back the characters of those who are out."""
    withdraw(ctx, {FORGOTTEN: True} | ctx.people.barred)
