"""What the bot does by itself: reminding, acting for the late, and pausing a fight whose channel is gone."""

from bot.referee import absence
from bot.referee.context import CommandContext
from bot.referee.request import Handled, Result
from bot.referee.timing import clock
from bot.store.queries import called_rolls
from bot.voice import table_events
from bot.voice.messages import Reply
from rules import orders, rounds


def fall_due(ctx: CommandContext) -> Result:
    """Act for whoever is overdue, and remind whoever is at half time. Safe to run at any time."""
    if (
        not ctx.has_campaign
        or ctx.fight_record is None
        or not ctx.scene.has_live_fight
        or ctx.fight_record.fight.paused
    ):
        return Reply()
    record, fight = ctx.fight_record, ctx.fight_record.fight
    overdue = clock.overdue(record, ctx.now)
    if overdue:
        ctx.label = "the deadline"
        orders.lapse(ctx.scene, overdue)
        late = {fight[ask.who].sheet.player for ask in overdue if ask.who and not ask.gm}
        absence.note_misses(ctx, {player for player in late if player})
    due = clock.take_reminders(record, ctx.now) - {ask.key for ask in overdue}
    reminded = {w.ask.key for w in record.wanted(ctx.people) if w.ask.key in due and set(w.users) - ctx.scene.absent}
    if reminded and not overdue:
        ctx.scene.tell(table_events.Reminded())
    return Handled(Reply(), reminded=frozenset(reminded))


async def lose_channel(ctx: CommandContext) -> Reply:
    """Pause the fight of a deleted channel, so that it does not play on unseen, and stop its calls for rolls."""
    await called_rolls.stop_in(ctx.connection, ctx.request.guild, ctx.request.channel)
    if ctx.has_campaign and ctx.scene.has_live_fight and ctx.scene.live.under_way and not ctx.scene.live.paused:
        rounds.pause(ctx.scene)
    return Reply()


def return_to_server(ctx: CommandContext) -> Reply:
    """Nobody could play while the bot was out of the server, so everyone is asked again."""
    if ctx.has_campaign and ctx.scene.has_live_fight and not ctx.scene.live.paused:
        clock.start_afresh(ctx.latest)
        if ctx.scene.live.under_way:
            afresh = " Every deadline starts afresh." if ctx.latest.deadline else ""
            ctx.scene.tell(table_events.Announced(f"I am back on this server, and the fight goes on.{afresh}"))
    return Reply()
