"""How the Headmistress tells SSKiller: a line of her own, the result, and the sum beneath."""

from msgspec.structs import replace

from bot.games.sskiller.narration_sums import in_brief, in_full
from bot.voice.markup import bold, plain, small
from bot.voice.narrator import Narrations, Narrator, scripted
from bot.voice.passage import Passage, result
from bot.voice.story import blows
from rules.sskiller import damage, events, mishaps
from rules.sskiller.events import Injury, Mending

narrations = Narrations()

_OCCASIONS = {"second": "Second attack", "return": "Return blow", "mishap": "Mishap", "waited": "Waiting action"}
_KNACKS = {
    "run": ("twice the speed", "the usual speed"),
    "again": ("a second attack", "no second attack"),
    "edge": ("one row better", "no better"),
    "avert": ("the waiting action is averted", "the waiting action goes ahead"),
}
# Needing this or less on three dice is about one chance in four.
_LONG_ODDS = 8
_STRIDES = {"close": "closed on {other}", "past": "ran on past {other}", "back": "backed away", "move": "moved"}


def _state(injury: Injury) -> str:
    if injury.result in "NS":
        return "hit, but unharmed" if injury.result == "N" else "Stunned"
    if injury.upshot == "stump":
        return f"unharmed, having no {injury.location} to hit"
    if injury.upshot == "saved":
        left = "" if injury.lives is None else f", with {injury.lives} left"
        return f"killed by a blow to the {injury.location}, but carried to safety by the Ring of Nine Lives{left}"
    if injury.upshot == "severed":
        return f"{injury.location} severed"
    temporary = " (subdued)" if injury.subduing else ""
    if injury.location:
        # A limb at K is not dead, so that level keeps its letter.
        level = damage.RESULTS[injury.level].capitalize() if injury.level in "WI" else f"at {injury.level}"
        return f"{injury.location} {level}{temporary}" + (f", and {injury.upshot}" if injury.upshot else "")
    if injury.level == "K" and injury.upshot != "dead":
        return "knocked out"
    again = f"{damage.RESULTS[injury.result].capitalize()} again, and so " if injury.level != injury.result else ""
    return again + damage.RESULTS[injury.level].capitalize() + temporary


def _harms(injury: Injury | None) -> bool:
    return injury is not None and injury.result != "N" and injury.upshot != "stump"


def _hurt(injury: Injury | None) -> int:
    """How hurt it leaves its victim, as the board counts it."""
    if injury is None or not _harms(injury) or injury.result == "S" or injury.upshot == "saved":
        return 0
    if injury.upshot in ("down", "dead"):
        return 3
    return 2 if injury.upshot or injury.location in (None, damage.HEAD, damage.TORSO) else 1


def _facts(injury: Injury) -> list[str]:
    """What the lines may need to know of a hit that did harm."""
    facts = ["fells" if _hurt(injury) == 3 else "saved" if injury.upshot == "saved" else "stands"]
    if injury.upshot not in ("dead", "saved"):
        facts.append("alive")
    if injury.result == "S":
        return [*facts, "stunned"]
    if injury.subduing:
        return [*facts, "wound", "subdued", *(["asleep"] if injury.upshot == "down" else [])]
    return [*facts, "wound", injury.upshot or "wounded"]


def _injured(who: str, injury: Injury, voice: Narrator, detail: str, dice: str) -> Passage:
    passage = result(who, _state(injury), detail, dice)
    if injury.unmasked:
        passage.fact = " ".join(filter(None, [passage.fact, voice.line("unmasked", who=who), bold(f"{who}: a Hero!")]))
    return passage


def _blow(attacker: str, target: str, how: str, event: events.Struck | events.PowerUsed, voice: Narrator) -> Passage:
    """Tell of an attack or a harmful spell. `how` is "melee", "ranged" or "spell"."""
    check, injury, occasion = event.check, event.injury, _OCCASIONS.get(event.occasion, "")
    pair, names = f"{plain(attacker)} at {plain(target)}", {"attacker": attacker, "target": target}
    dice = in_full(pair, occasion, check=check, injury=injury)
    damaged = f"damage {injury.roll.total}" if injury and injury.roll else ""
    brief = " · ".join(filter(None, [occasion, in_brief(check), damaged]))
    # The lines are for two people, of whom the second is standing.
    quiet = attacker == target or voice.watch.part(target).down
    blow = blows.Blow(
        attacker,
        target,
        _harms(injury),
        _hurt(injury),
        fells=_hurt(injury) == 3,
        removes=injury is not None and injury.upshot == "saved",
        long_odds=check.needed is not None and check.needed <= _LONG_ODDS,
    )
    stories = blows.notice(voice.watch, blow)
    if blow.removes:
        # The ring is the better story.
        stories = []
    if injury and blow.harms:
        say = voice.aside if injury.result == "S" and event.occasion != "mishap" else voice.news
        line = "" if quiet else say("hurt", how, check.outcome, *_facts(injury), stories=stories, **names)
        return replace(_injured(target, injury, voice, brief, dice), joke=line, deed=f"A hit by {plain(attacker)}.")
    passage = _injured(target, injury, voice, brief, dice) if injury else Passage("**A miss.**", brief, dice)
    facts = [how, "bounced" if injury else "missed", *([] if voice.watch.part(target).hurt else ["on-unhurt"])]
    if line := voice.news("", *facts, stories=filter(blows.is_news, stories), **names):
        return replace(passage, joke=line)
    passage.fact = f"{pair}. {passage.fact}"
    if check.outcome != "mishap":
        passage.compact = f"{pair}, {'bounced off' if injury else in_brief(check, 'missed with')}"
    return passage if quiet or not passage.compact else voice.offer(passage, "unhurt", *facts, stories=stories, **names)


def _cure(medic: str, patient: str, deck: str, mending: Mending, voice: Narrator) -> Passage:
    # The patient's other wounds are not in the event, so the patient counts as lightly hurt until the board is read.
    stories = voice.watch.healed(medic, patient, 1, roused=mending.roused)
    change = f"{mending.location or 'healed'} from {mending.was} to {'well' if mending.now == 'none' else mending.now}"
    roused = ", and up again" if mending.roused else ""
    return result(patient, change + roused, joke=voice.news(deck, stories=stories, medic=medic, patient=patient))


@narrations.of(events.Struck)
def _struck(event: events.Struck, voice: Narrator) -> Passage:
    return _blow(event.attacker, event.target, "ranged" if event.kind == "ranged" else "melee", event, voice)


@narrations.of(events.PowerUsed)
def _power_used(event: events.PowerUsed, voice: Narrator) -> Passage:
    if event.target and event.effect in ("damage", "stun"):
        passage = _blow(event.who, event.target, "spell", event, voice)
        passage.detail = f"{plain(event.power)} · {passage.detail}"
        return passage
    check, kind = event.check, "spell" if event.spell else "feat"
    on = f" on {event.target}" if event.target else ""
    detail, dice = in_brief(check), in_full(plain(event.who + on), _OCCASIONS.get(event.occasion, ""), check=check)
    if event.mending and event.target:
        return replace(_cure(event.who, event.target, "cured", event.mending, voice), detail=detail, dice=dice)
    if check.succeeded and event.against:
        passage = result(event.target or event.who, f"protected from {event.against}", detail, dice)
    else:
        passage = result(event.who, f"{event.power}{on} {'works' if check.succeeded else 'fails'}", detail, dice)
    if check.succeeded:
        passage.joke = voice.news("power_works", kind, who=event.who)
        passage.fact += " The GM will say how." if event.effect == "narrated" else ""
    elif voice.watch.memory.round:
        passage.compact = plain(f"{event.who} failed {event.power}{on}, ") + detail
        voice.offer(passage, "power_fails", kind, who=event.who)
    else:
        passage.joke = voice.line("power_fails", kind, who=event.who)
    return passage


@narrations.of(events.KnackTried)
def _knack_tried(event: events.KnackTried, voice: Narrator) -> Passage:
    outcome = _KNACKS[event.purpose][not event.check.succeeded]
    tried, dice = f"{plain(event.who)} tried {plain(event.check.skill)}", in_full(plain(event.who), check=event.check)
    compact = "" if event.check.succeeded else f"{tried}, {outcome}"
    return Passage(f"{tried}: {bold(f'{outcome}.')}", in_brief(event.check), dice, compact=compact)


@narrations.of(events.MishapRolled)
def _mishap_rolled(event: events.MishapRolled, voice: Narrator) -> Passage:
    rolled = f"{plain(event.who)}: Mishap die: {event.roll.total}, {mishaps.CHOICES[event.mishap].lower()}"
    return Passage("", rolled, rolled + scripted(event.roll))


@narrations.of(events.Mishapped)
def _mishapped(event: events.Mishapped, voice: Narrator) -> Passage:
    deck, outcome = {
        "stuck": ("dazed", "dazed, and loses a turn") if event.spell else ("stuck", "weapon stuck, for a turn"),
        "ally": ("astray", f"it flies at {event.victim}"),
        "self": ("backfire", "it turns on its owner"),
        "nothing": ("reprieve", "nothing comes of it"),
    }[event.mishap]
    if event.roll:
        source = f"Mishap die: {event.roll.total} · a GM can replace it with /gm sskiller mishap"
    else:
        source = "The GM's choice" + (", in place of the last mishap, which is taken back" if event.replaces else "")
    if event.replaces:
        voice.watch.part(event.who).blunder = None
        voice.watch.look_again()
    cause = voice.nearby(-1)
    facts = {
        "melee": isinstance(cause, events.Struck) and cause.kind != "ranged",
        "spell": isinstance(cause, events.PowerUsed) and cause.spell,
    }
    line = voice.news(deck, *(fact for fact in facts if facts[fact]), who=event.who, victim=event.victim or "")
    dice = f"{plain(event.who)}: {source}{scripted(event.roll)}" if event.roll else ""
    return Passage(bold(f"Mishap for {event.who}: {outcome}."), source, dice, line)


@narrations.of(events.Moved)
def _moved(event: events.Moved, voice: Narrator) -> Passage:
    if event.stride == "flee":
        joke = voice.aside("bolted", stories=voice.watch.running(event.who), who=event.who)
        return result(event.who, f"fled {abs(event.end - event.start)} ft, to {event.end} ft", joke=joke)
    who, stride = plain(event.who), _STRIDES[event.stride].format(other=plain(event.other or ""))
    # Who was closed on is in the attack that follows.
    compact = f"{who} {'moved' if event.stride == 'close' else stride} to {event.end} ft"
    return Passage(f"{who} {stride}: {abs(event.end - event.start)} ft, to {event.end} ft.", compact=compact)


@narrations.of(events.FellShort)
def _fell_short(event: events.FellShort, voice: Narrator) -> Passage:
    short = f"{plain(event.who)} {event.feet} ft short of {plain(event.target)}"
    return Passage(f"{short}, and out of reach.", compact=short)


@narrations.of(events.Reeled)
def _reeled(event: events.Reeled, voice: Narrator) -> Passage:
    cause = "surprised" if event.surprised else "stunned"
    passage = result(event.who, f"turn lost to {'surprise' if event.surprised else 'the stun'}")
    passage.compact = f"{plain(event.who)} {cause}, turn lost"
    return voice.offer(passage, "reeled", cause, who=event.who)


@narrations.of(events.Unstuck)
def _unstuck(event: events.Unstuck, voice: Narrator) -> Passage:
    passage = result(event.who, "turn spent getting unstuck")
    passage.compact = f"{plain(event.who)} got unstuck, turn lost"
    return voice.offer(passage, "unstuck", who=event.who)


@narrations.of(events.Watched)
def _watched(event: events.Watched, voice: Narrator) -> Passage:
    whom = f" {event.target}" if event.target else ""
    passage = replace(result(event.who, f"watching{whom}"), compact=plain(f"{event.who} watched{whom}"))
    return voice.offer(passage, "watched", who=event.who)


@narrations.of(events.LayInWait)
def _lay_in_wait(event: events.LayInWait, voice: Narrator) -> Passage:
    if event.still:
        return Passage(f"{plain(event.who)}: still waiting.", compact=f"{plain(event.who)} still waiting")
    line = voice.aside("waits", who=event.who)
    if not event.plan:
        return result(event.who, "waiting for something", joke=line)
    return Passage(
        bold(f"{event.who} will {event.plan}."), "Hold to go on waiting; any other order ends it.", joke=line
    )


@narrations.of(events.WaitSprung)
def _wait_sprung(event: events.WaitSprung, voice: Narrator) -> Passage:
    title = bold(f"The trigger is met: {event.trigger}.")
    return Passage(title=title, joke=voice.line("sprung", who=event.who), deed=f"{plain(event.who)} acts.")


@narrations.of(events.WaitDropped)
def _wait_dropped(event: events.WaitDropped, voice: Narrator) -> str:
    return f"{plain(event.who)} gave up waiting."


@narrations.of(events.ChainBegun)
def _chain_begun(event: events.ChainBegun, voice: Narrator) -> Passage:
    return Passage(joke=voice.aside("chain", who=event.who), deed=small(f"{plain(event.who)} begins a complex action."))


@narrations.of(events.StepSkipped)
def _step_skipped(event: events.StepSkipped, voice: Narrator) -> str:
    return small(f"So no chance to {plain(event.step)}.")


@narrations.of(events.BlowWaived)
def _blow_waived(event: events.BlowWaived, voice: Narrator) -> str:
    return small(f"The GM waives the return blow of {plain(event.who)} at {plain(event.runner)}.")


@narrations.of(events.Sipped)
def _sipped(event: events.Sipped, voice: Narrator) -> Passage:
    left = "" if event.sips is None else f" · {event.sips} left"
    passage = _cure(event.medic, event.patient, "sipped", event.mending, voice)
    return replace(passage, detail=f"A sip from {plain(event.medic)}{left}")


@narrations.of(events.Imperilled)
def _imperilled(event: events.Imperilled, voice: Narrator) -> Passage:
    hurt, saved = _hurt(event.injury) if _harms(event.injury) else 0, event.injury.upshot == "saved"
    by_stunt = voice.watch.hazard(event.who, puts_out=hurt == 3 or saved)
    if _harms(event.injury):
        voice.watch.harmed(event.who, hurt, down=hurt == 3, gone=saved)
    cause = "Harm from the stunt" if by_stunt else "A hazard"
    passage = _injured(event.who, event.injury, voice, cause, in_full(plain(event.who), cause, injury=event.injury))
    return passage if by_stunt else replace(passage, joke=voice.line("peril", who=event.who))
