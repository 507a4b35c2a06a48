"""A deadline and a reminder for everything that a fight waits for."""

from collections.abc import Callable

from bot.referee.calendar import Calendar
from bot.referee.documents import Office, Wait
from bot.referee.fight_record import Bout
from rules.state import Ask


def _move(office: Office, to: Callable[[int], int]) -> None:
    for wait in office.waits.values():
        wait.due, wait.remind = (to(moment) if moment else None for moment in (wait.due, wait.remind))
    office.round_due = to(office.round_due) if office.round_due else None


def allow_for_outage(bout: Bout, calendar: Calendar) -> None:
    if bout.slip and bout.office.paused_at is None:
        _move(bout.office, lambda moment: calendar.after(moment, bout.slip))
    bout.slip = 0


def start_afresh(bout: Bout) -> None:
    bout.office.waits, bout.office.round, bout.office.round_due = {}, 0, None


def wind(bout: Bout, calendar: Calendar, now: int) -> set[str]:
    """Bring the waits into step with the fight's asks. Returns the keys of those to be pinged."""
    office, fight = bout.office, bout.fight
    office.waits = {ask.key: office.waits[ask.key] for ask in fight.asks if ask.key in office.waits}
    if fight.paused:
        office.paused_at = office.paused_at or now
        return set()
    fresh = {ask.key for ask in fight.asks if ask.key not in office.waits}
    if (paused_at := office.paused_at) is not None:
        _move(office, lambda moment: calendar.after(now, calendar.between(paused_at, moment)))
        office.paused_at, fresh = None, {ask.key for ask in fight.asks}
    for ask in fight.asks:
        if ask.key not in office.waits:
            office.waits[ask.key] = _new_wait(bout, ask, calendar, now)
    return fresh


def _new_wait(bout: Bout, ask: Ask, calendar: Calendar, now: int) -> Wait:
    office = bout.office
    if bout.deadline is None:
        return Wait()
    quarter = calendar.after(now, bout.deadline // 4)
    if ask.kind == "carry_on":
        return Wait(due=quarter)
    due = calendar.after(now, bout.deadline)
    if ask.shared:
        if office.round != bout.fight.round or office.round_due is None:
            office.round, office.round_due = bout.fight.round, due
        # Whoever is asked late in the round still has time to answer.
        due = max(office.round_due, quarter)
    return Wait(due=due, remind=calendar.after(now, calendar.between(now, due) // 2))


def next_due(bout: Bout) -> int | None:
    if bout.fight.paused:
        return None
    return min(
        (moment for wait in bout.office.waits.values() for moment in (wait.due, wait.remind) if moment), default=None
    )


def overdue(bout: Bout, now: int) -> list[Ask]:
    waits = bout.office.waits
    return [ask for ask in bout.fight.asks if (wait := waits.get(ask.key)) and wait.due and wait.due <= now]


def take_reminders(bout: Bout, now: int) -> set[str]:
    due = {key for key, wait in bout.office.waits.items() if wait.remind and wait.remind <= now}
    for key in due:
        bout.office.waits[key].remind = None
    return due
