"""How rolls are told. The games word their own, and lay them out with these."""

from collections import Counter

from bot.features.rolls import events
from bot.voice.markup import bold, names, plain, small
from bot.voice.narrator import Narrations, Narrator, scripted
from bot.voice.passage import Passage
from bot.voice.prose import prose

narrations = Narrations()

CAUSES: dict[events.Cause, str] = {
    "late": "late, so I rolled",
    "away": "away, so I rolled",
    "skipped": "I rolled, at the GM's word",
}


def told(voice: Narrator, deck: str, who: str, result: str, brief: str, dice: str) -> Passage:
    """A roll of a skill, with a line from the deck. The answer to a call has none, and is shown on the call's post."""
    is_answer = isinstance(voice.nearby(-1), events.CallAnswered)
    joke = voice.line(deck, who=who) if deck and not is_answer else ""
    return Passage(result, brief, dice, joke, about=who, log_only=is_answer)


def untrained(who: dict[str, bool]) -> str:
    """A note to follow a result, from whether each who rolled was untrained."""
    found = [name for name, is_untrained in who.items() if is_untrained]
    if len(who) == 1 or not found:
        return " Rolled untrained." if found else ""
    return f" {names(found)} rolled untrained."


def verdict(who: str, target: str, lead: int, score: str = "") -> str:
    """Say who won an opposed roll. `lead` is above 0 if the roller won, and below if the roller lost."""
    outcome = f"beats {target}" if lead > 0 else f"loses to {target}" if lead else f"draws with {target}"
    return bold(f"{who} {outcome}{f', {score}' if score else ''}.")


def _sign(subtracted: bool) -> str:
    return "−" if subtracted else "+"


def _size(throw: events.Throw) -> str:
    keep = f"k{'h' if throw.keep > 0 else 'l'}{abs(throw.keep)}" if throw.keep else ""
    return f"{len(throw.roll.faces)}d{throw.roll.sides}{keep}"


def _faces(throw: events.Throw) -> str:
    kept, shown = Counter(throw.kept), []
    for face in throw.roll.faces:
        shown.append(str(face) if kept[face] > 0 else f"~~{face}~~")
        kept[face] -= 1
    return " ".join(shown)


def working(throws: list[events.Throw], added: int) -> str:
    terms = [f"{_sign(throw.subtracted)} {_size(throw)} ({_faces(throw)})" for throw in throws]
    return " ".join([*terms, *([f"{_sign(added < 0)} {abs(added)}"] if added else [])]).removeprefix("+ ")


@narrations.of(events.DiceRolled)
def _dice_rolled(event: events.DiceRolled, voice: Narrator) -> Passage:
    ours, theirs = (sum(throw.total for throw in throws) + event.added for throws in (event.rolls, event.opposing))
    result, brief = bold(f"{event.who} rolls {ours}."), working(event.rolls, event.added)
    dice = f"{plain(event.who)}: {brief} = {ours}"
    if event.opposing:
        result = verdict(event.who, event.target, ours - theirs, f"{ours} to {theirs}")
        brief += f" against {working(event.opposing, event.added)}"
        dice += f" · {plain(event.target)}: {working(event.opposing, event.added)} = {theirs}"
    return Passage(result, brief, dice + scripted(*(throw.roll for throw in (*event.rolls, *event.opposing))))


def in_secret(who: str) -> str:
    return f"{bold(who)} has rolled in secret."


@narrations.of(events.RolledInSecret)
def _rolled_in_secret(event: events.RolledInSecret, voice: Narrator) -> Passage:
    return Passage(in_secret(event.who), log_only=True)


def what_is_called(call: events.RollsCalled) -> str:
    """A call's terms in words, such as "Stealth against Matron (difficulty 4, in secret)"."""
    against = f" against {plain(call.target)}" if call.target else ""
    against += f"’s {plain(call.against_skill)}" if call.against_skill else ""
    terms = [value if isinstance(value, str) else f"{name} {value}" for name, value in call.options.items()]
    terms += ["in secret"] if call.in_secret else []
    return bold(call.skill) + against + (f" ({', '.join(terms)})" if terms else "")


@narrations.of(events.RollsCalled)
def _rolls_called(event: events.RollsCalled, voice: Narrator) -> Passage:
    asks = f"The GM asks {names(event.asked.values())} to roll {what_is_called(event)}."
    return Passage(asks, words=prose(event.text) if event.text else "", log_only=True)


def could_not_roll(who: str) -> str:
    return f"{bold(who)} could not roll."


@narrations.of(events.CallAnswered)
def _call_answered(event: events.CallAnswered, voice: Narrator) -> Passage:
    if event.could_not:
        return Passage(could_not_roll(event.who), log_only=True)
    return Passage(small(f"{plain(event.who)}: {CAUSES[event.cause]}.") if event.cause in CAUSES else "", log_only=True)
