"""What the bot does by itself in a fight: reminding, acting for the late, and stopping or restarting the clock."""

from bot.features.absence import absence
from bot.referee.context import CommandContext
from bot.referee.plugins import ChannelLost, ServerRejoined
from bot.referee.request import Handled, Result
from bot.referee.timing import clock
from bot.store.queries import deadlines
from bot.voice import table_events
from bot.voice.messages import Reply
from rules import orders, rounds


async def fall_due(ctx: CommandContext, owner: str) -> Result:
    """Act for whoever is overdue, and remind whoever is at half time. It is safe to run at any time."""
    if (record := ctx.fight_record) is None or record.id != owner:
        await deadlines.remove(ctx.connection, owner)
        return Handled(Reply(), plays_on=False)
    ctx.describe("acting for the absent")
    if not ctx.scene.has_live_fight or (fight := record.fight).paused:
        return Reply()
    overdue = clock.overdue(record, ctx.now)
    if overdue:
        ctx.describe("the deadline")
        orders.lapse(ctx.scene, overdue)
        late = {fight[ask.who].sheet.player for ask in overdue if ask.who and not ask.gm}
        absence.note_misses(ctx, {player for player in late if player})
    due = clock.take_reminders(record, ctx.now) - {ask.key for ask in overdue}
    reminded = {w.ask.key for w in record.wanted(ctx.gms) if w.ask.key in due and set(w.users) - ctx.scene.absent}
    if reminded and not overdue:
        ctx.scene.tell(table_events.Reminded())
    return Handled(Reply(), reminded=frozenset(reminded))


def pause(ctx: CommandContext, notice: ChannelLost) -> None:
    """Pause the fight of a deleted channel, so that it does not play on unseen."""
    if ctx.scene.has_live_fight and ctx.scene.live.under_way and not ctx.scene.live.paused:
        rounds.pause(ctx.scene)


def ask_again(ctx: CommandContext, notice: ServerRejoined) -> None:
    """Start the deadlines afresh, since nobody could play while the bot was out of the server."""
    if ctx.scene.has_live_fight and not ctx.scene.live.paused:
        clock.start_afresh(ctx.latest)
        if ctx.scene.live.under_way:
            afresh = " Every deadline starts afresh." if ctx.latest.deadline else ""
            ctx.scene.tell(table_events.Announced(f"I am back on this server, and the fight goes on.{afresh}"))
