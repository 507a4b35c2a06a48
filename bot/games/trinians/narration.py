"""How the Headmistress tells St. Trinians: a line of her own, the result, and the sum beneath."""

from bot.voice.layout import labelled
from bot.voice.markup import counted, plain, small
from bot.voice.narration import running, time_passed
from bot.voice.narrator import Narrations, Narrator, scripted
from bot.voice.passage import Passage, result
from bot.voice.prose import prose
from bot.voice.story import blows
from bot.voice.story.watch import Story
from rules.articles import the
from rules.events import Event, TimePassed
from rules.names import listed
from rules.trinians import events, kit
from rules.trinians.events import Harm, Test

narrations = Narrations()

_CAUSES = {"slaps": "Slapped"}
_DEFENDED = {"parry": "parried", "dodge": "dodged", "resist": "resisted"}
_HURT = {"none": 1, "battered": 2, "trashed": 3}
_AIDED = {"wake": "awake", "bandage": "bandaged", "attention": "properly treated", "lingering": "rid of that slap"}


def _terms(terms: dict[str, int]) -> str:
    return " ".join(f"{value:+} {_CAUSES.get(cause, cause)}" for cause, value in terms.items())


def sum_of(test: Test) -> str:
    faces = sorted(test.roll.faces, reverse=True)
    hits = " ".join(map(str, faces[: test.successes]))
    shown = " ".join(filter(None, [hits and f"**{hits}**", *map(str, faces[test.successes :])]))
    notes = " ".join(
        filter(
            None, [*test.effects, _terms(test.changes), f"needing {test.difficulty}" if test.difficulty != 5 else ""]
        )
    )
    return f"{plain(test.how or test.skill)} {len(faces)}d6{f' ({notes})' if notes else ''} {shown} = {test.successes}"


def _wound(harm: Harm) -> str:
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
    return state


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


def _sums(who: str, test: Test, more: str) -> tuple[str, str]:
    """A passage's detail and its dice."""
    detail = f"{test.successes} from {len(test.roll.faces)}d6{more}"
    return detail, f"{plain(who)}: {sum_of(test)}{more}{scripted(test.roll)}"


def _blow(event: events.Attacked, *, breaks: bool) -> blows.Blow:
    attack, defence = event.attack, event.defence
    hurt = _HURT[event.harm.wound] if event.harm else 3 if event.hit else 0
    return blows.Blow(
        event.attacker,
        event.target,
        event.hit,
        hurt,
        fells=hurt == 3 or breaks,
        spent=attack.changes.get("WP", 0),
        guarded=defence.changes.get("WP", 0) if defence and attack.successes and not event.defence_stands else 0,
        long_odds=defence is not None
        and len(defence.roll.faces) - len(attack.roll.faces) >= 2
        and attack.difficulty >= defence.difficulty,
    )


def _miss(event: events.Attacked, dice: str, stories: list[Story], voice: Narrator, names: dict[str, str]) -> Passage:
    attack, defence, pair = event.attack.successes, event.defence, f"{plain(event.attacker)} at {plain(event.target)}"
    how, facts = "missed", [event.kind, "wide"]
    if defence and attack:
        how = f"{_DEFENDED[defence.how]} {defence.successes} to {attack}"
        facts = [event.kind, "stopped", _DEFENDED[defence.how], "close" if defence.successes == attack else "outscored"]
        names = names | {"attack": blows.in_words(attack), "defence": blows.in_words(defence.successes)}
    if not voice.watch.part(event.target).hurt:
        facts.append("on-unhurt")
    if line := voice.news("", *facts, stories=filter(blows.is_news, stories), **names):
        return Passage("**No hit.**", f"{pair}, {how}", dice, line)
    passage = Passage(f"{pair}: **no hit.**", how, dice, compact=f"{pair}, {how}")
    return voice.offer(passage, "miss", *facts, stories=stories, **names)


@narrations.of(events.Attacked)
def _attacked(event: events.Attacked, voice: Narrator) -> Passage:
    harm, attack, defence = event.harm, event.attack, event.defence
    pair = f"{plain(event.attacker)} at {plain(event.target)}"
    against = (sum_of(defence) if defence else "no defence") + (" (stands)" if event.defence_stands else "")
    dice = " · ".join([f"{pair}: {sum_of(attack)} against {against}", *(_damage(harm) if harm else [])])
    dice += scripted(attack.roll, defence.roll if defence else None, harm.roll if harm else None)
    names = {"attacker": event.attacker, "target": event.target, "weapon": the(event.weapon, kit.FAMILIAR)}
    breaks = isinstance(voice.nearby(1), events.Broken)
    blow = _blow(event, breaks=breaks)
    stories = blows.notice(voice.watch, blow)
    if not event.hit:
        return _miss(event, dice, stories, voice, names)
    deck = "floored" if harm is None else "slapped" if harm.slaps else harm.wound
    facts = [event.kind, "fells" if blow.fells else "stands"]
    if harm and harm.result == "slapped" and not harm.slaps:
        facts.append("last-straw")
    # A blow that breaks the target's will has its line with that news.
    line = "" if breaks else (voice.aside if deck == "slapped" else voice.news)(deck, *facts, stories=stories, **names)
    brief = f"{attack.successes} to {defence.successes if defence else 0}"
    if harm and harm.roll:
        brief += f" · damage {harm.roll.total + sum(harm.modifiers.values())}"
    wound = _wound(harm) if harm else "down again"
    return result(event.target, wound, brief, dice, joke=line, deed=f"A hit by {plain(event.attacker)}.")


@narrations.of(events.Swung)
def _swung(event: events.Swung, voice: Narrator) -> Passage:
    count = event.attack.successes
    line = voice.line("incoming" if count else "no_threat", attacker=event.attacker, target=event.target)
    pair = f"{event.attacker} at {event.target}"
    return result(
        pair, counted(count, "success", "successes"), *_sums(pair, event.attack, f" · {event.kind}"), joke=line
    )


@narrations.of(events.InitiativeRolled)
def _initiative(event: events.InitiativeRolled, voice: Narrator) -> Passage:
    thrown: dict[str, list[str]] = {}
    for who, roll in event.rolls:
        thrown.setdefault(who, []).append(str(roll.total))
    ranked = sorted(thrown, key=thrown.__getitem__, reverse=True)
    ties = {who: f" (tie-break {', '.join(faces[1:])})" if faces[1:] else "" for who, faces in thrown.items()}
    rolls = "Initiative: " + ", ".join(f"{plain(who)} {thrown[who][0]}{ties[who]}" for who in ranked)
    return Passage("", rolls, rolls + scripted(*(roll for _, roll in event.rolls)))


@narrations.of(events.Goaded)
def _goaded(event: events.Goaded, voice: Narrator) -> Passage:
    joke, deed = voice.line("goad", who=event.who, target=event.target), f"That is a goad for {plain(event.target)}."
    return Passage(words=labelled(prose(event.text), event.who), joke=joke, deed=deed)


@narrations.of(events.GoadAnswered)
def _goad_answered(event: events.GoadAnswered, voice: Narrator) -> Passage:
    joke = voice.line("goad_bites" if event.bites else "goad_ignored", who=event.who, target=event.target)
    return Passage("**The bait is taken.**" if event.bites else "**The bait is not taken.**", joke=joke)


@narrations.of(events.Hazarded)
def _hazarded(event: events.Hazarded, voice: Narrator) -> Passage:
    hurt = _HURT[event.harm.wound] if event.harm else 3
    by_stunt = voice.watch.hazard(event.who, puts_out=hurt == 3 or isinstance(voice.nearby(1), events.Broken))
    voice.watch.harmed(event.who, hurt, down=hurt == 3)
    if event.fatal:
        return result(event.who, "killed by a hazard")
    line, cause = ("", "Harm from the stunt") if by_stunt else (voice.line("hazard", who=event.who), "A hazard")
    if event.harm is None:
        return result(event.who, "down again", cause, joke=line)
    sums = " · ".join([cause, *_damage(event.harm)])
    dice = f"{plain(event.who)}: {sums}{scripted(event.harm.roll)}" if event.harm.roll else ""
    return result(event.who, _wound(event.harm), sums, dice, joke=line)


@narrations.of(events.Broken)
def _broken(event: events.Broken, voice: Narrator) -> Passage:
    if voice.watch.memory.round:
        voice.watch.part(event.who).down = True
    return result(event.who, "will broken, and down", joke=voice.news("broken", who=event.who))


@narrations.of(events.NerveFailed)
def _nerve_failed(event: events.NerveFailed, voice: Narrator) -> Passage:
    return running(event.who, "morale", voice)


@narrations.of(events.Heartened)
def _heartened(event: events.Heartened, voice: Narrator) -> str:
    """Name all the winners who get WP back in the first of their events, and say nothing for the rest."""
    if isinstance(voice.nearby(-1), events.Heartened):
        return ""
    winners: list[str] = []
    while isinstance(winner := voice.nearby(len(winners)), events.Heartened):
        winners.append(plain(winner.who))
    return small(f"1 WP back for winning in one piece: {listed(winners, most=len(winners))}.")


@narrations.of(events.Aided)
def _aided(event: events.Aided, voice: Narrator) -> Passage:
    worked, names = event.test.successes > 0, {"medic": event.medic, "patient": event.patient}
    roused = event.aid == "wake" and not event.still_down
    stories = voice.watch.healed(event.medic, event.patient, 3, roused=True) if roused else []
    state = "unconscious" if event.aid == "wake" else "conscious"
    line = voice.news("aid_works" if worked else "aid_fails", state, stories=stories, **names)
    now = _AIDED[event.aid] if worked else "no better"
    if roused and voice.watch.memory.round:
        now += ", and can act from next round"
    return result(event.patient, now, *_sums(event.medic, event.test, " · first aid"), joke=line)


@narrations.of(events.Charmed)
def _charmed(event: events.Charmed, voice: Narrator) -> Passage:
    worked, names = event.test.successes > 0, {"medic": event.medic, "patient": event.patient}
    stories = voice.watch.healed(event.medic, event.patient, 0, roused=not event.still_down) if worked else []
    line = voice.news("magic_works" if worked else "magic_fails", stories=stories, **names)
    sums = _sums(event.medic, event.test, f" · {event.energy} ME spent")
    return result(event.patient, "every wound healed" if worked else "no better", *sums, joke=line)


@narrations.of(events.RitualStarted)
def _ritual_started(event: events.RitualStarted, voice: Narrator) -> Passage:
    detail = f"{plain(event.who)} pays 1 WP · witches needed: {event.witches} · /ritual join, then /ritual finish"
    return Passage(joke=voice.line("ritual_start", who=event.who), deed="A ritual begins.", detail=detail)


@narrations.of(events.RitualJoined)
def _ritual_joined(event: events.RitualJoined, voice: Narrator) -> Passage:
    detail = f"{plain(event.who)} is in the ritual for {plain(event.recipient)}"
    return Passage(joke=voice.line("ritual_join", who=event.who), detail=detail)


@narrations.of(events.RitualFinished)
def _ritual_finished(event: events.RitualFinished, voice: Narrator) -> Passage:
    line = voice.line("ritual_works" if event.energy else "ritual_fails", who=event.who)
    brief = ", ".join(f"{plain(witch)} {test.successes}" for witch, test in event.tests)
    dice = "\n".join(f"{plain(witch)}: {sum_of(test)}{scripted(test.roll)}" for witch, test in event.tests)
    return result(event.who, f"+{event.energy} Magical Energy", f"Successes: {brief}", dice, joke=line)


@narrations.of(TimePassed)
def _time_passed(event: TimePassed, voice: Narrator) -> Passage:
    return time_passed(event, voice, "matron" if event.matron else "time_passes")


def shows_roll_again(first: Event, later: Event, field: str) -> bool:
    """An attack is shown again once it is answered, and so is a defence that stands for the whole fight."""
    if not isinstance(later, events.Attacked):
        return False
    return isinstance(first, events.Swung) or (field == "defence" and later.defence_stands)
