"""The judgements that this game leaves to the GM."""

from typing import cast, get_args

from rules import events as shared
from rules import limits
from rules.names import listed, pick_word
from rules.options import Options, Value, number, only
from rules.refusal import Refused
from rules.rulings import alike, lifted, totals
from rules.scene import Scene
from rules.trinians import events, healing, kit, pools, wounds
from rules.trinians.state import (
    MOST_ENERGY,
    MOST_WILLPOWER,
    TITLE,
    Fighter,
    Girl,
    Match,
    Purpose,
    Ruling,
    Wound,
    fighter_of,
    girls,
    match_of,
)

_SHEET_FLAGS = ("lingering", "lasting", "bandaged", "treated", "dead")
_FIGHT_FLAGS = ("surprised", "fleeing")
_CORRECTABLE = ("wound", "slaps", "willpower", "energy", "down", *_SHEET_FLAGS, *_FIGHT_FLAGS, "fresh-tries")
# There is none for "awake", because no option can put out a girl who is not Trashed.
_WOUND_ADVICE: dict[wounds.Contradiction, str] = {
    "slaps": "A third slap is a worse wound, and the Trashed carry none. Set the wound instead.",
    "lingering": "A worse wound replaces a lingering slap. Set wound:none as well.",
    "care": "Only Battered can be lasting, bandaged or treated. Set wound:battered as well.",
}


def rule(scene: Scene, fighter: Fighter | None, options: Options) -> bool:
    only(options, ("difficulty", "dice", "skill", "rolls", "once", "clear"), TITLE)
    match, who = match_of(scene), fighter.name if fighter else None
    ruling = Ruling(
        who=fighter.id if fighter else None,
        purpose=cast(Purpose, pick_word(str(options.get("rolls", "any")), get_args(Purpose), "kind of roll")),
        once=bool(options.get("once")),
        difficulty=number(options, "difficulty", 2, 6) or None,
        dice=number(options, "dice", -20, 20),
        skill=any_skill(scene, str(options["skill"])) if "skill" in options else None,
    )
    if options.get("clear"):
        match.rulings = lifted(match.rulings, fighter, options, adds=_has_effect(ruling))
        scene.tell(shared.Ruled(who, ["earlier rulings are lifted"]))
    elif not _has_effect(ruling):
        raise Refused("Give a difficulty, some dice or a skill; or clear:true to lift earlier rulings.")
    if not _has_effect(ruling):
        return False
    if len(match.rulings) >= limits.RULINGS:
        raise Refused(f"A fight holds {limits.RULINGS} rulings at most. Lift some with clear:true.")
    return bool(alike(_add(scene, ruling), ruling))


def _has_effect(ruling: Ruling) -> bool:
    return bool(ruling.difficulty or ruling.dice or ruling.skill)


def _add(scene: Scene, ruling: Ruling, *notes: str) -> list[Ruling]:
    """Add a ruling and announce it. If it changes the number of dice, returns the earlier rulings that do too."""
    match = match_of(scene)
    earlier = [r for r in match.rulings if r.dice and ruling.dice]
    in_all = totals(scene, earlier, ruling, lambda together: _dice(sum(r.dice for r in together)))
    match.rulings.append(ruling)
    scene.tell(shared.Ruled(match[ruling.who].name if ruling.who else None, [*_terms(ruling), *notes, *in_all]))
    return earlier


def replace_earlier(scene: Scene) -> None:
    match = match_of(scene)
    latest = match.rulings.pop()
    replaced = alike(match.rulings, latest)
    note = f"in place of {_dice(sum(r.dice for r in replaced))}"
    for ruling in replaced:
        ruling.dice = 0
    match.rulings = list(filter(_has_effect, match.rulings))
    _add(scene, latest, note)


def _dice(count: int) -> str:
    return f"{count:+} {'die' if abs(count) == 1 else 'dice'}"


def any_skill(scene: Scene, typed: str) -> str:
    known = dict.fromkeys([*kit.SKILLS, *(skill for girl in girls(scene) for skill in girl.skills)])
    return kit.fighting_skill(typed) or pick_word(typed, known, "skill")


def _terms(ruling: Ruling) -> list[str]:
    rolls = "roll" if ruling.purpose == "any" else f"{ruling.purpose} roll"
    terms = {
        f"difficulty {ruling.difficulty}": ruling.difficulty,
        _dice(ruling.dice): ruling.dice,
        f"using {ruling.skill}": ruling.skill,
        f"on the next {rolls}" if ruling.once else f"on every {rolls}": True,
    }
    return [term for term, applies in terms.items() if applies]


def rulings(match: Match) -> list[str]:
    return [f"{match[r.who].name if r.who else 'Everyone'}: {', '.join(_terms(r))}" for r in match.rulings]


def correct(scene: Scene, girl: Girl, options: Options) -> None:
    only(options, _CORRECTABLE, TITLE)
    if options.get("fresh-tries") is False:
        raise Refused("fresh-tries can only give medics another try. Set it to true, or leave it out.")
    if not options:
        raise Refused("Say what to set, such as wound, slaps, willpower or energy.")
    needed = healing.aid_needed(scene, girl)
    if "wound" in options:
        options = {**options, "wound": pick_word(str(options["wound"]), get_args(Wound), "wound")}
        wounds.set_wound(girl, cast(Wound, options["wound"]))
    girl.slaps = number(options, "slaps", 0, 2, girl.slaps)
    girl.energy = number(options, "energy", 0, MOST_ENERGY, girl.energy)
    _set_willpower(girl, number(options, "willpower", 0, MOST_WILLPOWER, girl.willpower))
    for flag in _SHEET_FLAGS:
        setattr(girl, flag, bool(options.get(flag, getattr(girl, flag))))
    if "down" in options:
        _set_down(girl, bool(options["down"]))
    if (fault := wounds.contradiction(girl)) in _WOUND_ADVICE:
        raise Refused(_WOUND_ADVICE[fault])
    if options.get("fresh-tries") or healing.aid_needed(scene, girl) != needed:
        girl.tried = []
    if any(flag in options for flag in _FIGHT_FLAGS):
        if (fighter := fighter_of(scene, girl)) is None:
            raise Refused(f"{girl.name} is not in a fight here, so can be neither surprised nor fleeing.")
        fighter.surprised = bool(options.get("surprised", fighter.surprised))
        if "fleeing" in options:
            fighter.fleeing = fighter.running = bool(options["fleeing"])
    hidden = {name: value for name, value in options.items() if girl.is_npc and name in ("willpower", "energy")}
    changes = [f"{name} changed" if name in hidden else _in_words(name, value) for name, value in options.items()]
    scene.tell(shared.Amended(girl.name, changes, secret=hidden))


def _in_words(name: str, value: Value) -> str:
    if name == "wound":
        return "no wound" if value == "none" else str(value).title()
    if isinstance(value, bool):
        return ("" if value else "not ") + name.replace("-", " ")
    return f"{value} " + {"willpower": "WP", "energy": "ME", "slaps": "slap" if value == 1 else "slaps"}[name]


def _set_willpower(girl: Girl, willpower: int) -> None:
    girl.willpower, girl.full_willpower = willpower, max(willpower, girl.full_willpower)


def _set_down(girl: Girl, down: bool) -> None:
    girl.out = down and girl.wound == "trashed"
    girl.surrendered = down and not girl.helpless
    if girl.down and not down:
        raise Refused(f"{girl.name} cannot be up while dead or at 0 WP. Set that as well.")


def change_willpower(scene: Scene, girl: Girl, change: int) -> None:
    if not change:
        raise Refused("Give a change, such as -1 to charge a point or 2 to award two.")
    before = girl.willpower
    _set_willpower(girl, max(0, min(MOST_WILLPOWER, before + change)))
    verb = "awarded" if change > 0 else "charged"
    if girl.is_npc:
        scene.tell(shared.Amended(girl.name, [f"{verb} some WP"], secret={"willpower": girl.willpower}))
    else:
        scene.tell(shared.Amended(girl.name, [f"{verb} {abs(girl.willpower - before)} WP, and has {girl.willpower}"]))
    if before and not girl.willpower:
        scene.tell(events.Broken(girl.name))


def hazard(scene: Scene, girl: Girl, options: Options) -> None:
    only(options, ("result", "modifier"), TITLE)
    if len(options) > 1:
        raise Refused("Give a result, or a modifier for the damage roll, but not both.")
    if girl.dead:
        raise Refused(f"{girl.name} is dead, and past all harm. /gm set can put that right.")
    if "modifier" in options and girl.wound == "trashed":
        raise Refused(f"{girl.name} is Trashed, so any harm is a knockout, with no roll. Leave modifier out.")
    modifier = number(options, "modifier", -10, 10)
    had_willpower = girl.willpower > 0
    typed = str(options.get("result", ""))
    result = pick_word(typed, (*wounds.WILLPOWER_LOST, "killed"), "result") if typed else None
    harm = None
    if result == "killed":
        girl.dead = True
    elif girl.wound == "trashed":
        wounds.knock_out(girl)
    elif result:
        harm = wounds.apply_result(scene, girl, cast(events.Result, result))
    else:
        harm = wounds.roll_damage(scene, girl, {"hazard": modifier} if modifier else {})
    scene.tell(events.Hazarded(girl.name, harm, result == "killed"))
    if had_willpower and girl.willpower == 0 and not girl.out:
        scene.tell(events.Broken(girl.name))


def block_path(scene: Scene, runner: Fighter, blockers: list[Fighter]) -> None:
    if runner in blockers:
        raise Refused(f"{runner.name} is the runner. Name only those who are in the way.")
    runner.in_path = [blocker.id for blocker in blockers]
    scene.tell(shared.Ruled(runner.name, [f"in the way of any flight: {listed(b.name for b in blockers) or 'nobody'}"]))


def roll(scene: Scene, girl: Girl, skill: str, options: Options) -> events.Test:
    only(options, ("difficulty", "willpower"), TITLE)
    if girl.helpless:
        raise Refused(f"{girl.name} is down, and can roll nothing. /character show says what is needed.")
    difficulty = number(options, "difficulty", 2, 6) or None
    willpower = number(options, "willpower", 0, pools.MOST_ON_A_ROLL)
    test = pools.roll(scene, girl, skill, willpower=willpower, difficulty=difficulty)
    scene.tell(events.Rolled(girl.name, test, untrained=not (girl.is_npc or girl.skill(test.skill))))
    return test
