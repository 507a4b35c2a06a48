"""How the Headmistress tells SSKiller: a line of her own, the result, and the sum beneath."""

from bot.voice.markup import bold, plain, small
from bot.voice.narrator import Narrations, Narrator, scripted
from bot.voice.passage import Passage
from rules.dice import Roll
from rules.sskiller import damage, events, kit, mishaps
from rules.sskiller.events import Check, Injury, Mending

narrations = Narrations()

_FRACTIONS = {"1/2": "½", "1/4": "¼"}
_OUTCOMES = {
    "exceptional": "exceptional success",
    "success": "success",
    "failure": "failure",
    "mishap": "exceptional failure",
}
_OCCASIONS = {"second": "Second attack", "return": "Return blow", "mishap": "Mishap", "waited": "Waiting action"}
_KNACKS = {
    "run": ("twice the speed", "the usual speed"),
    "again": ("a second attack", "no second attack"),
    "edge": ("one row better", "no better"),
    "avert": ("the waiting action is averted", "the waiting action goes ahead"),
}
_STRIDES = {"close": "closed on {other}", "past": "ran on past {other}", "back": "backed away", "move": "moved"}


def _dice(roll: Roll) -> str:
    return f"{' '.join(map(str, roll.faces))} = **{roll.total}**"


def sum_of(check: Check) -> str:
    """An NPC's skill is not in the check, so only what changed it is shown."""
    terms = [f"{value:+} {plain(cause)}" for cause, value in check.flat.items()]
    terms += [f"×{_FRACTIONS.get(factor, factor)} {plain(cause)}" for cause, factor in check.factors.items()]
    name = "weapon skill" if check.skill == kit.NAMELESS else plain(check.skill)
    if check.base is None:
        skill = f"{name} ({', '.join(terms)})" if terms else name
    else:
        skill = f"{name} {check.base}" + (f" ({', '.join(terms)}) = {check.needed}" if terms else "")
    return f"{skill}: rolled {_dice(check.roll)}, {_OUTCOMES[check.outcome]}"


def _damage(injury: Injury | None) -> list[str]:
    if injury is None:
        return []
    parts = []
    if injury.roll:
        row = "a hidden row" if injury.weapon_row is None else f"row {injury.weapon_row}"
        if injury.bonus:
            row += f" {injury.bonus:+}"
        if injury.armour != 0:
            row += f" less {injury.armour or 'any'} armour"
        if injury.row not in (None, injury.weapon_row):
            row += f" = {injury.row}"
        subduing = " (subduing)" if injury.subduing else ""
        parts.append(f"damage on {row}: {_dice(injury.roll)}, {injury.result}{subduing}")
    if injury.location_roll:
        parts.append(f"location: {_dice(injury.location_roll)}, {injury.location}")
    return parts


def _footnote(whose: str, *parts: str, check: Check | None = None, injury: Injury | None = None) -> str:
    rolls = [check.roll if check else None, *((injury.roll, injury.location_roll) if injury else ())]
    sums = [*parts, sum_of(check) if check else "", *_damage(injury)]
    return f"{whose}: " + " · ".join(filter(None, sums)) + scripted(*rolls)


def _rolled(check: Check) -> str:
    return f"rolled {check.roll.total}" + ("" if check.needed is None else f" against {check.needed}")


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
        level = "Wounded" if injury.level == "W" else f"at {injury.level}"
        return f"{injury.location} {level}{temporary}" + (f", and {injury.upshot}" if injury.upshot else "")
    if injury.level == "K" and injury.upshot != "dead":
        return "knocked out"
    again = f"{damage.RESULTS[injury.result].capitalize()} again, and so " if injury.level != injury.result else ""
    return again + damage.RESULTS[injury.level].capitalize() + temporary


def _deck(injury: Injury | None) -> tuple[str, str]:
    if injury is None or injury.result == "N" or injury.upshot == "stump":
        return "unhurt", "bounced" if injury else "missed"
    if injury.result == "S":
        return "hurt", "stunned"
    return "hurt", "subdued" if injury.subduing else injury.upshot or "wounded"


def _result(who: str, injury: Injury, voice: Narrator) -> str:
    unmasked = f" {voice.line('unmasked', who=who)} {bold(f'{who}: a Hero!')}" if injury.unmasked else ""
    return bold(f"{who}: {_state(injury)}.") + unmasked


def _blow(attacker: str, target: str, check: Check, injury: Injury | None, occasion: str, voice: Narrator) -> Passage:
    pair = f"{plain(attacker)} at {plain(target)}"
    dice = _footnote(pair, _OCCASIONS.get(occasion, ""), check=check, injury=injury)
    damaged = f"damage {injury.roll.total}" if injury and injury.roll else ""
    brief = " · ".join(filter(None, [_OCCASIONS.get(occasion), _rolled(check), damaged]))
    deck, flavour = _deck(injury)
    result = _result(target, injury, voice) if injury else bold("A miss.")
    if deck == "unhurt" and not (injury and injury.unmasked):
        remark = "" if attacker == target else voice.remark(deck, flavour, attacker=attacker, target=target)
        return Passage(
            f"{pair}. {result}", brief, dice, f"{pair}, {'bounced off' if injury else _rolled(check)}", remark
        )
    line = "" if attacker == target else voice.line(deck, flavour, attacker=attacker, target=target)
    return Passage(f"{line or f'{pair}.'} {result}", brief, dice)


def _mended(patient: str, mending: Mending) -> str:
    change = f"{mending.was} to {'well' if mending.now == 'none' else mending.now}"
    roused = ", and up again" if mending.roused else ""
    return bold(f"{patient}: {mending.location or 'healed'} from {change}{roused}.")


@narrations.of(events.Struck)
def _struck(event: events.Struck, voice: Narrator) -> Passage:
    return _blow(event.attacker, event.target, event.check, event.injury, event.occasion, voice)


@narrations.of(events.PowerUsed)
def _power_used(event: events.PowerUsed, voice: Narrator) -> Passage:
    if event.injury and event.target:
        return _blow(event.who, event.target, event.check, event.injury, event.occasion, voice)
    if event.mending and event.target:
        said = f"{voice.line('cured', patient=event.target)} {_mended(event.target, event.mending)}"
    else:
        on = f" on {event.target}" if event.target else ""
        result = f"{event.power[0].upper()}{event.power[1:]}{on} {'works' if event.check.succeeded else 'fails'}."
        if event.against:
            result = f"{event.target}: protected from {event.against}."
        said = f"{voice.line('power_works' if event.check.succeeded else 'power_fails', who=event.who)} {bold(result)}"
        if event.check.succeeded and event.effect == "narrated":
            said += " The GM will say how."
    return Passage(
        said, _rolled(event.check), _footnote(plain(event.who), _OCCASIONS.get(event.occasion, ""), check=event.check)
    )


@narrations.of(events.KnackTried)
def _knack_tried(event: events.KnackTried, voice: Narrator) -> Passage:
    result, tried = (
        _KNACKS[event.purpose][not event.check.succeeded],
        f"{plain(event.who)} tried {plain(event.check.skill)}",
    )
    dice = _footnote(plain(event.who), check=event.check)
    compact = "" if event.check.succeeded else f"{tried}, {result}"
    return Passage(f"{tried}: {bold(f'{result}.')}", _rolled(event.check), dice, compact)


@narrations.of(events.MishapRolled)
def _mishap_rolled(event: events.MishapRolled, voice: Narrator) -> str:
    return small(f"Mishap die: {event.roll.total}, {mishaps.CHOICES[event.mishap].lower()}{scripted(event.roll)}")


@narrations.of(events.Mishapped)
def _mishapped(event: events.Mishapped, voice: Narrator) -> str:
    deck, result = {
        "stuck": ("dazed", "dazed, and loses a turn") if event.spell else ("stuck", "weapon stuck, for a turn"),
        "ally": ("astray", f"it flies at {event.victim}"),
        "self": ("backfire", "it turns on its owner"),
        "nothing": ("reprieve", "nothing comes of it"),
    }[event.mishap]
    if event.roll:
        source = f"Mishap die: {event.roll.total}{scripted(event.roll)} · a GM can replace it with /gm sskiller mishap"
    else:
        source = "The GM's choice" + (", in place of the last mishap, which is taken back" if event.replaces else "")
    line = voice.line(deck, who=event.who, victim=event.victim or "")
    return f"{line} {bold(f'Mishap for {event.who}: {result}.')}\n{small(source)}"


@narrations.of(events.Moved)
def _moved(event: events.Moved, voice: Narrator) -> str:
    feet = f"{abs(event.end - event.start)} ft"
    if event.stride == "flee":
        return f"{voice.line('bolted', who=event.who)} {bold(f'{event.who}: fled {feet}, to {event.end} ft.')}"
    stride = _STRIDES[event.stride].format(other=plain(event.other or ""))
    return f"{plain(event.who)} {stride}: {feet}, to {event.end} ft."


@narrations.of(events.FellShort)
def _fell_short(event: events.FellShort, voice: Narrator) -> Passage:
    short = f"{plain(event.who)} {event.feet} ft short of {plain(event.target)}"
    return Passage(f"{short}, and out of reach.", compact=short)


@narrations.of(events.Reeled)
def _reeled(event: events.Reeled, voice: Narrator) -> str:
    cause = "surprise" if event.surprised else "the stun"
    return f"{voice.line('reeled', who=event.who)} {bold(f'{event.who}: turn lost to {cause}.')}"


@narrations.of(events.Unstuck)
def _unstuck(event: events.Unstuck, voice: Narrator) -> str:
    return f"{voice.line('unstuck', who=event.who)} {bold(f'{event.who}: turn spent getting unstuck.')}"


@narrations.of(events.Watched)
def _watched(event: events.Watched, voice: Narrator) -> str:
    whom = f" {event.target}" if event.target else ""
    return f"{voice.line('watched', who=event.who)} {bold(f'{event.who}: watching{whom}.')}"


@narrations.of(events.LayInWait)
def _lay_in_wait(event: events.LayInWait, voice: Narrator) -> str:
    if event.still:
        return small(f"{plain(event.who)}: still waiting.")
    if not event.plan:
        return f"{voice.line('waits', who=event.who)} {bold(f'{event.who}: waiting for something.')}"
    hint = small("Hold to go on waiting; any other order ends it.")
    return f"{voice.line('waits', who=event.who)} {bold(f'{event.who} will {event.plan}.')}\n{hint}"


@narrations.of(events.WaitSprung)
def _wait_sprung(event: events.WaitSprung, voice: Narrator) -> str:
    return f"{bold(f'The trigger is met: {event.trigger}.')} {voice.line('sprung', who=event.who)}"


@narrations.of(events.WaitDropped)
def _wait_dropped(event: events.WaitDropped, voice: Narrator) -> str:
    return f"{plain(event.who)} gave up waiting."


@narrations.of(events.ChainBegun)
def _chain_begun(event: events.ChainBegun, voice: Narrator) -> str:
    return voice.line("chain", who=event.who)


@narrations.of(events.StepSkipped)
def _step_skipped(event: events.StepSkipped, voice: Narrator) -> str:
    return small(f"So no chance to {plain(event.step)}.")


@narrations.of(events.BlowWaived)
def _blow_waived(event: events.BlowWaived, voice: Narrator) -> str:
    return small(f"The GM waives the return blow of {plain(event.who)} at {plain(event.runner)}.")


@narrations.of(events.Sipped)
def _sipped(event: events.Sipped, voice: Narrator) -> str:
    left = "" if event.sips is None else f" · {event.sips} left"
    source = small(f"A sip from {plain(event.medic)}{left}")
    return f"{voice.line('sipped', patient=event.patient)} {_mended(event.patient, event.mending)}\n{source}"


@narrations.of(events.Checked)
def _checked(event: events.Checked, voice: Narrator) -> Passage:
    line = voice.line("check_works" if event.check.succeeded else "check_fails", who=event.who)
    result = bold(f"{event.who}: {_OUTCOMES[event.check.outcome]}.")
    return Passage(f"{line} {result}", _rolled(event.check), _footnote(plain(event.who), check=event.check))


@narrations.of(events.Imperilled)
def _imperilled(event: events.Imperilled, voice: Narrator) -> Passage:
    result = _result(event.who, event.injury, voice)
    dice = _footnote(plain(event.who), "A hazard", injury=event.injury)
    return Passage(f"{voice.line('peril', who=event.who)} {result}", "A hazard", dice)
