"""How the Headmistress tells St. Trinians: a line of her own, the result, and the sum beneath."""

from bot.voice.markup import bold, counted, plain, prose, small
from bot.voice.narration import time_passed
from bot.voice.narrator import Narrations, Narrator, unchecked
from rules.events import Event, TimePassed
from rules.trinians import events
from rules.trinians.events import Harm, Test

narrations = Narrations()

_CAUSES = {"slaps": "Slapped"}
_AIDED = {"wake": "awake", "bandage": "bandaged", "attention": "properly treated", "lingering": "rid of that slap"}


def _terms(terms: dict[str, int]) -> str:
    return " ".join(f"{value:+} {_CAUSES.get(cause, cause)}" for cause, value in terms.items())


def sum_of(test: Test) -> str:
    faces = sorted(test.roll.faces, reverse=True)
    hits = " ".join(map(str, faces[: test.successes]))
    shown = " ".join(filter(None, [hits and f"**{hits}**", *map(str, faces[test.successes :])]))
    notes = " ".join(filter(None, [_terms(test.changes), f"needing {test.difficulty}" if test.difficulty != 5 else ""]))
    return f"{plain(test.how or test.skill)} {len(faces)}d6{f' ({notes})' if notes else ''} {shown} = {test.successes}"


def _wound(who: str, harm: Harm) -> str:
    if harm.wound == "trashed" or (harm.wound == "battered" and not harm.slaps):
        state = (
            harm.wound.title()
            if harm.result == harm.wound
            else f"{harm.result.title()} again, and so {harm.wound.title()}"
        )
    else:
        state = "Slapped twice" if harm.slaps == 2 else "Slapped"
        if harm.wound == "battered":
            state += ", on top of Battered"
    return bold(f"{who}: {state}.")


def _damage(harm: Harm) -> list[str]:
    parts = []
    if harm.roll:
        total = (
            f" {_terms(harm.modifiers)} = {harm.roll.total + sum(harm.modifiers.values())}" if harm.modifiers else ""
        )
        parts.append(f"damage {harm.roll.total}{total}")
    if harm.willpower_lost:
        parts.append(f"{harm.willpower_lost} WP lost")
    return parts


def _with_sum(line: str, result: str, test: Test, more: str = "") -> str:
    return f"{line} {bold(result)}\n{small(sum_of(test) + more + unchecked(test.roll))}"


@narrations.of(events.Attacked)
def _attacked(event: events.Attacked, voice: Narrator) -> str:
    harm = event.harm
    if harm is None:
        deck, result = ("floored", f"{event.target}: down again.") if event.hit else ("miss", "No hit.")
        result = bold(result)
    else:
        deck = "slapped" if harm.slaps else harm.wound
        result = _wound(event.target, harm)
    line = voice.line(deck, event.kind, attacker=event.attacker, target=event.target, weapon=event.weapon)
    defence = sum_of(event.defence) if event.defence else "no defence"
    if event.defence_stands:
        defence += " (stands)"
    sums = " · ".join([f"{sum_of(event.attack)} against {defence}", *(_damage(harm) if harm else [])])
    return (
        f"{line} {result}\n{small(sums + unchecked(event.attack.roll, event.defence.roll if event.defence else None))}"
    )


@narrations.of(events.Swung)
def _swung(event: events.Swung, voice: Narrator) -> str:
    line = voice.line("incoming", attacker=event.attacker, target=event.target)
    count = event.attack.successes
    result = f"{event.attacker}: {counted(count, 'success', 'successes')}."
    return _with_sum(line, result, event.attack, f" · {event.kind}")


@narrations.of(events.InitiativeRolled)
def _initiative(event: events.InitiativeRolled, voice: Narrator) -> str:
    rolls = ", ".join(f"{plain(who)} {roll.total}" for who, roll in event.rolls)
    return f"{voice.line('initiative')}\n" + small(
        f"Initiative: {rolls}{unchecked(*(roll for _, roll in event.rolls))}"
    )


@narrations.of(events.Goaded)
def _goaded(event: events.Goaded, voice: Narrator) -> str:
    return f"{prose(event.text)}\n{voice.line('goad', who=event.who, target=event.target)}"


@narrations.of(events.GoadAnswered)
def _goad_answered(event: events.GoadAnswered, voice: Narrator) -> str:
    line = voice.line("goad_bites" if event.bites else "goad_ignored", who=event.who, target=event.target)
    return f"{line} **{'The bait is taken' if event.bites else 'The bait is not taken'}.**"


@narrations.of(events.Hazarded)
def _hazarded(event: events.Hazarded, voice: Narrator) -> str:
    if event.fatal:
        return f"I shall have to write to the family. {bold(f'{event.who}: killed by a hazard.')}"
    line = voice.line("hazard", who=event.who)
    if event.harm is None:
        return f"{line} {bold(f'{event.who}: down again.')}"
    sums = " · ".join(["A hazard", *_damage(event.harm)]) + unchecked(event.harm.roll)
    return f"{line} {_wound(event.who, event.harm)}\n{small(sums)}"


@narrations.of(events.Broken)
def _broken(event: events.Broken, voice: Narrator) -> str:
    return f"{voice.line('broken', who=event.who)} {bold(f'{event.who}: will broken, and down.')}"


@narrations.of(events.NerveFailed)
def _nerve_failed(event: events.NerveFailed, voice: Narrator) -> str:
    return f"{voice.line('morale', who=event.who)} {bold(f'{event.who}: running.')}"


@narrations.of(events.Heartened)
def _heartened(event: events.Heartened, voice: Narrator) -> str:
    return small(f"1 WP back to {plain(event.who)}, for winning in one piece.")


@narrations.of(events.Rolled)
def _rolled(event: events.Rolled, voice: Narrator) -> str:
    count = event.test.successes
    line = voice.line("roll_works" if count else "roll_fails", who=event.who)
    return _with_sum(line, f"{counted(count, 'success', 'successes')}." if count else "No successes.", event.test)


@narrations.of(events.Aided)
def _aided(event: events.Aided, voice: Narrator) -> str:
    worked = event.test.successes > 0
    line = voice.line("aid_works" if worked else "aid_fails", medic=event.medic, patient=event.patient)
    return _with_sum(line, f"{event.patient}: {_AIDED[event.aid] if worked else 'no better'}.", event.test)


@narrations.of(events.Charmed)
def _charmed(event: events.Charmed, voice: Narrator) -> str:
    worked = event.test.successes > 0
    line = voice.line("magic_works" if worked else "magic_fails", medic=event.medic, patient=event.patient)
    result = f"{event.patient}: {'every wound healed' if worked else 'no better'}."
    return _with_sum(line, result, event.test, f" · {event.energy} ME spent")


@narrations.of(events.RitualStarted)
def _ritual_started(event: events.RitualStarted, voice: Narrator) -> str:
    facts = f"{plain(event.who)} pays 1 WP · witches needed: {event.witches} · /ritual join, then /ritual finish"
    return f"{voice.line('ritual_start', who=event.who)}\n{small(facts)}"


@narrations.of(events.RitualJoined)
def _ritual_joined(event: events.RitualJoined, voice: Narrator) -> str:
    return f"{voice.line('ritual_join', who=event.who)}\n{small(f'In the ritual for {plain(event.recipient)}')}"


@narrations.of(events.RitualFinished)
def _ritual_finished(event: events.RitualFinished, voice: Narrator) -> str:
    line = voice.line("ritual_works" if event.energy else "ritual_fails", who=event.who)
    sums = [small(f"{plain(witch)}: {sum_of(test)}{unchecked(test.roll)}") for witch, test in event.tests]
    return "\n".join([f"{line} {bold(f'{event.who}: +{event.energy} Magical Energy.')}", *sums])


@narrations.of(TimePassed)
def _time_passed(event: TimePassed, voice: Narrator) -> str:
    return time_passed(event, voice, "matron" if event.matron else "time_passes")


def shows_roll_again(first: Event, later: Event, field: str) -> bool:
    """An attack is shown again once it is answered, and so is a defence that stands for the whole fight."""
    if not isinstance(later, events.Attacked):
        return False
    return isinstance(first, events.Swung) or (field == "defence" and later.defence_stands)
