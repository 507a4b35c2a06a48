"""After a command's own change, the fight goes as far as it can without asking anybody."""

from bot.referee import absence
from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord
from bot.referee.posting.alerts import is_deserted
from bot.referee.request import Handled
from bot.referee.timing import clock
from bot.voice import table_events
from rules import downtime, events, rounds


def play_on(ctx: CommandContext, record: FightRecord, handled: Handled) -> set[str]:
    """Play the round, seal or unseal the dice, and set the deadlines. Returns the keys of the asks to ping for."""
    scene = ctx.scene
    scene.gms_away = absence.gms_away(ctx)
    if handled.plays_on:
        if ctx.request.user and scene.has_live_fight:
            record.fight.heard = True
        rounds.advance(scene)
    if not scene.has_live_fight:
        downtime.call_sick_list(scene)
        record.note_npcs(ctx.people)
    _seal_or_unseal(ctx, record)
    _tell_of_desertion(ctx, record)
    pinged = clock.set_deadlines(record, ctx.campaign.calendar, ctx.now) | handled.reminded
    absence.excuse_gms(ctx, record)
    if handled.reply.after_play:
        handled.reply.after_play()
    return pinged


def _tell_of_desertion(ctx: CommandContext, record: FightRecord) -> None:
    """A fight that paused itself while every GM was away says so again when the first is back."""
    scene, just_now = ctx.scene, is_deserted(ctx.scene.events)
    untold = (just_now or record.bookkeeping.gms_untold) and record.fight.paused
    if untold and not (scene.gms_away or just_now):
        scene.tell(events.Paused(deserted=True))
    record.bookkeeping.gms_untold = untold and scene.gms_away


def _seal_or_unseal(ctx: CommandContext, record: FightRecord) -> None:
    """A live fight has a secret seed, and a finished one has shown it. A fight brought back by undo gets a new one."""
    seeds = record.bookkeeping.seeds
    sealed = seeds[-1] if seeds and not seeds[-1].shown else None
    if ctx.scene.has_live_fight and sealed is None:
        seeds.append(ctx.random_source.new_seed(f"{ctx.request.channel} {record.bookkeeping.number} {len(seeds)}"))
        ctx.scene.tell(table_events.Sealed(seeds[-1].hash))
    elif sealed and not ctx.scene.has_live_fight:
        sealed.shown = True
        ctx.scene.tell(table_events.Unsealed(sealed.secret, sealed.rolls))
