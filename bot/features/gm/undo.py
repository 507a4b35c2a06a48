"""Taking back the latest command."""

from bot.features.gm import restoring
from bot.referee import patches
from bot.referee.authority import require_gm
from bot.referee.commit import WHAT_FOLLOWED
from bot.referee.context import CommandContext
from bot.referee.documents import FightState, Undo, decode, digest
from bot.referee.pruning import FINISHED_KEPT
from bot.referee.request import Handled
from bot.store.queries import log
from bot.store.rows import UndoRow
from bot.voice import table_events
from bot.voice.markup import plain
from bot.voice.messages import Reply
from rules import events
from rules.asks import open_asks
from rules.refusal import Refused


async def undo(ctx: CommandContext, only: str | None = None) -> Handled:
    """`only` is the digest of the key of the command that an Undo button belongs to."""
    require_gm(ctx)
    found = await log.undoable(ctx.connection, ctx.campaign_id, ctx.request.channel, 1)
    if only and not (found and digest(found[0].key) == only):
        raise Refused("That is no longer the latest change here. /gm undo goes back one step at a time.")
    if not found:
        raise Refused(
            "There is nothing to undo here: undo goes back to the start of the channel's latest fight, "
            f"unless {FINISHED_KEPT} more of the campaign's have ended since it did. "
            "Nor does it go back past the erasing of a member who asked to be forgotten."
        )
    record = found[0]
    steps = Undo.unpacked(record.undo)
    label = await _public_label(ctx, record, steps)
    bodies = restoring.cast_bodies(ctx)
    for change in steps.changes:
        if change.kind == "character":
            restoring.character(ctx, change, bodies)
        elif change.kind == "campaign":
            restoring.campaign(ctx, change)
    if steps.changes_fight:
        pieces = steps.state_before(ctx.after_last_step())
        ctx.undone_to = patches.applied(pieces, steps.drift)
        stored = decode(patches.as_state(pieces), FightState)
        ctx.latest.deadline, ctx.latest.memory = stored.deadline, stored.memory
        restoring.fight(ctx, decode(stored.fight, ctx.game.fight_type))
    restoring.check_names(ctx)
    for player, (before, after) in steps.presence.items():
        if ctx.people.presence.get(player) == after:
            ctx.people.presence.pop(player, None)
            ctx.people.presence.update({player: before} if before else {})
    ctx.scene.absent = ctx.people.absent(ctx.now)
    if ctx.scene.has_live_fight:
        # People may have come and gone since. If that leaves nobody to ask, the old deadline's work is still to do.
        ctx.scene.live.asks = open_asks(ctx.scene) or ctx.scene.live.asks
    await log.amend(ctx.connection, record.id, undo=None, struck_from=0)
    await log.strike(ctx.connection, steps.strikes)
    ctx.scene.tell(table_events.Undone(label))
    reply = Reply(f"Taken back: {plain(record.label)}.")
    return Handled(reply, undo_step="never", plays_on=False)


async def _public_label(ctx: CommandContext, record: UndoRow, steps: Undo) -> str:
    """What the channel is told was taken back. It says no more of an NPC than the command itself did."""
    label, joint, rest = record.label.partition(WHAT_FOLLOWED)
    stored = (await log.events_of(ctx.connection, [record.id]))[record.id]
    own = ctx.catalogue.events.decode(stored)[: steps.own_events]
    npcs = [c.name for c in ctx.scene.fight.combatants if c.sheet.is_npc] if ctx.scene.fight else []
    if edited := next((event for event in own if isinstance(event, events.Amended) and event.secret), None):
        label = f"a change to the sheet of {edited.who}"
    elif not own and any(label.endswith(f" {name}") for name in npcs):
        label = "something that the GM did in private"
    return label + joint + rest
