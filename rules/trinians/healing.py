"""First aid, healing magic and rest (T22 to T27, T29)."""

from rules import orders
from rules.events import Amended, Need
from rules.options import only
from rules.refusal import Refused
from rules.scene import Scene
from rules.state import SPANS, Order, Span
from rules.trinians import events, kit, pools, wounds
from rules.trinians.state import TITLE, Girl, fighter_of, girls

METHODS = {"first-aid": "First aid", "magic": "Magic"}
_NEEDS: dict[events.Aid, str] = {
    "wake": "first aid to wake before the scene ends",
    "bandage": "a bandage",
    "attention": "a second first aid before a day's rest, or a slap will linger",
    "lingering": "first aid or Matron, for the lingering slap",
}


def aid_needed(scene: Scene, patient: Girl) -> events.Aid | None:
    if patient.dead:
        return None
    if patient.wound == "trashed":
        return "wake" if patient.out else None
    if patient.wound == "none":
        return "lingering" if patient.lingering else None
    if patient.lasting or _is_cared_for(scene, patient):
        return None
    return "attention" if patient.bandaged else "bandage"


def _is_cared_for(scene: Scene, patient: Girl) -> bool:
    return patient.treated or (patient.bandaged and bool(scene.house("bandage-is-enough")))


def magic_cost(patient: Girl) -> int:
    return {"trashed": 3, "battered": 2}.get(patient.wound, 1 if patient.all_slaps else 0)


def why_no_aid(scene: Scene, medic: Girl, patient: Girl) -> str | None:
    aid = aid_needed(scene, patient)
    if aid is None:
        return f"First aid can do nothing for {patient.name}, who needs {_rest_needed(patient) or 'nothing'}."
    if medic.skill(kit.BIOLOGY) < 1:
        return f"First aid needs Biology 1 or more, which {medic.name} lacks. Ask someone else."
    if aid != "wake" and scene.is_fighting(patient):
        return f"In a fight, first aid only wakes the Trashed. See to {patient.name} afterwards, or use magic."
    if aid == "bandage" and not medic.bandages:
        return f"{medic.name} has no bandages. Ask someone who has."
    if medic.id in patient.tried:
        return f"{medic.name} has had a try at that. Another medic may have one, or the GM can send for Matron."
    return None


def why_no_magic(medic: Girl, patient: Girl) -> str | None:
    cost = magic_cost(patient)
    if not cost or patient.dead:
        return f"{patient.name} has no wound that magic can heal."
    if medic.skill(kit.RELIGION) < cost:
        return f"That wound needs Religious Studies {cost}, which {medic.name} lacks. Ask someone else."
    if medic.energy < cost:
        return f"That wound costs {cost} Magical Energy, and {medic.name} has {medic.energy}. A /ritual gives more."
    return None


def why_not(scene: Scene, medic: Girl, patient: Girl, order: Order) -> str | None:
    if medic.helpless:
        return f"{medic.name} is down, and can treat nobody. Ask someone else."
    return why_no_magic(medic, patient) if order.options.get("method") == "magic" else why_no_aid(scene, medic, patient)


def check(scene: Scene, medic: Girl, patient: Girl, order: Order) -> None:
    only(order.options, ("method",), TITLE)
    if order.options.setdefault("method", "first-aid") not in METHODS:
        raise Refused("There are no potions at St. Trinians, whatever Chemistry says. Use first-aid or magic.")
    pools.check_willpower(medic, order.willpower)
    if reason := why_not(scene, medic, patient, order):
        raise Refused(reason)


def heal(scene: Scene, medic: Girl, patient: Girl, order: Order) -> None:
    was_out = patient.out
    if order.options.get("method") == "magic":
        cost = magic_cost(patient)
        medic.energy -= cost
        test = pools.roll(scene, medic, kit.RELIGION, willpower=order.willpower or 0)
        if test.successes:
            patient.lingering = False
            wounds.set_wound(patient, "none")
        scene.tell(events.Charmed(medic.name, patient.name, cost, test, patient.down))
    else:
        _give_aid(scene, medic, patient, order.willpower or 0)
    fighter = fighter_of(scene, patient)
    if fighter and was_out and not patient.out and scene.live.under_way:
        # T25: the patient acts again from the next round.
        orders.speak(scene, fighter, fighter.order, overtaken=True)
        fighter.acted, fighter.order = True, None


def _give_aid(scene: Scene, medic: Girl, patient: Girl, willpower: int) -> None:
    aid = aid_needed(scene, patient)
    assert aid is not None
    test = pools.roll(scene, medic, kit.BIOLOGY, willpower=willpower)
    patient.tried = [] if test.successes else [*patient.tried, medic.id]
    if test.successes:
        patient.out = patient.lingering = False
        patient.bandaged = aid in ("bandage", "attention")
        patient.treated = aid == "attention"
    scene.tell(events.Aided(medic.name, patient.name, aid, test, patient.down))


def rest(scene: Scene, girl: Girl, span: Span, *, matron: bool) -> bool:
    if girl.dead:
        return False
    passed = SPANS[: SPANS.index(span) + 1]
    if matron:
        girl.lingering = girl.out = False
        girl.bandaged = girl.treated = girl.wound == "battered" and not girl.lasting
    if "scene" in passed:
        girl.out = girl.surrendered = False
        girl.willpower = max(girl.willpower, 1)
        if girl.slaps == 1:
            girl.slaps = 0
        if girl.ritual is not None:
            girl.ritual = None
            scene.tell(Amended(girl.name, ["the unfinished ritual has lapsed"]))
    if "hour" in passed:
        girl.slaps = 0
    if "day" in passed:
        _rest_a_day(scene, girl)
    if "adventure" in passed:
        wounds.set_wound(girl, "none")
        girl.willpower = girl.full_willpower
    return aid_needed(scene, girl) is not None


def _rest_a_day(scene: Scene, girl: Girl) -> None:
    if girl.wound == "trashed":
        wounds.set_wound(girl, "battered")
        girl.lasting = True
    elif girl.wound == "battered" and not girl.lasting:
        neglected = not _is_cared_for(scene, girl)
        wounds.set_wound(girl, "none")
        girl.lingering = neglected
    girl.tried, girl.energy = [], 0
    regain(girl, int(scene.house("rest-willpower")))


def regain(girl: Girl, willpower: int) -> None:
    girl.willpower = max(girl.willpower, min(girl.full_willpower, girl.willpower + willpower))


def _rest_needed(girl: Girl) -> str | None:
    if girl.dead:
        return None
    if girl.wound == "trashed":
        return "magic, or a day's rest to be merely Battered"
    if girl.wound == "battered":
        return "magic, or the end of the adventure" if girl.lasting else "a day's rest"
    if girl.slaps:
        return "the end of the scene" if girl.slaps == 1 else "an hour's rest"
    return "the end of the scene" if girl.willpower == 0 else None


def condition(girl: Girl) -> list[str]:
    """The character's wounds in words, the worst first."""
    words = ["Dead"] if girl.dead else [] if girl.wound == "none" else [girl.wound.title()]
    if girl.slaps:
        words.append("1 slap" if girl.slaps == 1 else f"{girl.slaps} slaps")
    return [*words, "lingering slap"] if girl.lingering else words


def need(scene: Scene, girl: Girl) -> Need | None:
    aid = aid_needed(scene, girl)
    if not (needed := _NEEDS[aid] if aid else _rest_needed(girl)):
        return None
    free = [g for g in girls(scene) if not (g.is_npc or g.helpless or g.id in scene.busy)]
    medics = [g.name for g in free if not why_no_aid(scene, g, girl)]
    medics += [f"{g.name} (magic)" for g in free if not why_no_magic(g, girl)]
    return Need(girl.name, ", ".join(condition(girl)) or "out of Willpower", needed, medics, aid is not None)
