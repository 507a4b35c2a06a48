"""After a command's own change, the fight goes as far as it can without asking anybody."""

from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord
from bot.referee.request import Handled
from bot.referee.timing import clock
from bot.voice import table_events
from rules import downtime, rounds


def play_on(ctx: CommandContext, handled: Handled) -> set[str]:
    """Play the round, seal or unseal the dice, and set the deadlines. Returns the keys of the asks that are new."""
    scene, record = ctx.scene, ctx.fight_in_play
    if record is None:
        return set()
    if handled.plays_on:
        if ctx.request.user and scene.has_live_fight:
            record.fight.heard = True
        rounds.advance(scene)
    if not scene.has_live_fight:
        downtime.call_sick_list(scene)
    _seal_or_unseal(ctx, record)
    return clock.set_deadlines(record, ctx.campaign.calendar, ctx.now)


def _seal_or_unseal(ctx: CommandContext, record: FightRecord) -> None:
    """Give a live fight a secret seed, and show a finished one's. A fight brought back by undo gets a new one."""
    seeds = record.bookkeeping.seeds
    sealed = seeds[-1] if seeds and not seeds[-1].shown else None
    if ctx.scene.has_live_fight and sealed is None:
        seeds.append(ctx.dice.source.new_seed(f"{ctx.request.channel} {record.bookkeeping.number} {len(seeds)}"))
        ctx.scene.tell(table_events.Sealed(seeds[-1].hash))
    elif sealed and not ctx.scene.has_live_fight:
        sealed.shown = True
        ctx.scene.tell(table_events.Unsealed(sealed.secret, sealed.rolls))
