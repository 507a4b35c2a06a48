"""Dropping what would otherwise pile up: removed combatants, and the undo data of finished fights."""

from bot.referee.context import CommandContext
from bot.referee.documents import CampaignPast
from bot.referee.fight_record import FightRecord
from bot.store.queries import log

REMOVED_KEPT = 50
FINISHED_KEPT = 10


def forget_removed(record: FightRecord) -> None:
    """Drop the combatants who were removed long ago, unless the rest of the fight still holds their ids."""
    fight, bookkeeping, parts = record.fight, record.bookkeeping, record.memory.parts
    removed = [c.id for c in fight.combatants if c.removed]
    bookkeeping.removed = list(dict.fromkeys([*(who for who in bookkeeping.removed if who in removed), *removed]))
    if not (earlier := set(bookkeeping.removed[:-REMOVED_KEPT])):
        return

    everyone = fight.combatants

    def keep_all_but(ids: set[str]) -> None:
        fight.combatants = [c for c in everyone if c.id not in ids]
        record.memory.parts = {who: part for who, part in parts.items() if who not in ids}

    keep_all_but(earlier)
    rest = record.state
    keep_all_but({who for who in earlier if who not in rest})


async def note_finished(ctx: CommandContext) -> None:
    """Note that this channel's fight has just ended, and drop the undo data of all but the campaign's latest few."""
    remembered, ended = ctx.state(CampaignPast), ctx.latest.id
    finished = [*(fight for fight in remembered.finished if fight != ended), ended]
    remembered.finished = finished[-FINISHED_KEPT:]
    for fight in finished[:-FINISHED_KEPT]:
        await log.drop_undo_of(ctx.connection, fight)
