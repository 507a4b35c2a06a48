"""What happens when a fight's time comes."""

from bot.referee import absence, clock
from bot.referee.context import Desk
from bot.voice import table_events
from bot.voice.messages import Reply
from rules import orders, rounds


def fall_due(desk: Desk) -> Reply:
    """Safe to run at any time: it does only what is due."""
    if not desk.has_campaign or desk.bout is None or not desk.scene.has_live_fight or desk.bout.fight.paused:
        return Reply()
    bout, fight = desk.bout, desk.bout.fight
    overdue = clock.overdue(bout, desk.now)
    if overdue:
        desk.label = "the deadline"
        orders.lapse(desk.scene, overdue)
        late = {fight[ask.who].sheet.player for ask in overdue if ask.who and not ask.gm}
        absence.note_misses(desk, {player for player in late if player})
    due = clock.take_reminders(bout, desk.now) - {ask.key for ask in overdue}
    desk.reminded = {
        w.ask.key for w in bout.wanted(desk.staff) if w.ask.key in due and set(w.users) - desk.scene.absent
    }
    if desk.reminded and not overdue:
        desk.scene.tell(table_events.Reminded())
    return Reply()


def lose_channel(desk: Desk) -> Reply:
    """The channel is gone. The fight is kept, but must not play on unseen."""
    if desk.has_campaign and desk.scene.has_live_fight and desk.scene.live.under_way and not desk.scene.live.paused:
        rounds.pause(desk.scene)
    return Reply()
