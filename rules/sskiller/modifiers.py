"""The modifiers to a check: from the state of both parties, and from the GM's rulings (K2, K13)."""

from collections.abc import Callable
from fractions import Fraction

from rules import stunts
from rules.names import bare
from rules.options import Value
from rules.scene import Scene
from rules.sskiller import checks
from rules.sskiller.checks import DOUBLE, FOURFOLD, HALF, QUARTER, Modifiers
from rules.sskiller.damage import TOP_ROW, TORSO
from rules.sskiller.events import Check
from rules.sskiller.state import MOST_SKILL, Brawler, Creature, Ruling, Weapon, brawler_of, outing_of

ONE_HANDED = "two-handed weapon in one hand"
_RANGES = {"skill": (1, MOST_SKILL), "row": (0, TOP_ROW), "armour": (0, TOP_ROW)}


def is_of_kind(creature: Creature, kind: str) -> bool:
    """Whether Protection from `kind` applies to it: "trolls" matches Cave Troll 2, and the species troll."""
    called = [creature.species]
    for name in (creature.name, *creature.known_as):
        called += [name, name.rstrip("0123456789"), *name.split()]
    names = {bare(name) for name in called} - {""}
    plurals = {plural for name in names for plural in (f"{name}s", f"{name}es", f"{name[:-1]}ves", f"{name[:-1]}ies")}
    return bare(kind) in names | plurals


def note_kind(scene: Scene, kind: str) -> None:
    """When Protection is given, remember the present name of each combatant that it applies to."""
    for brawler in outing_of(scene).present if scene.has_live_fight else []:
        if brawler.name not in brawler.sheet.known_as and is_of_kind(brawler.sheet, kind):
            brawler.sheet.known_as.append(brawler.name)


def from_state(
    creature: Creature, *, weapon: Weapon | None = None, target: Brawler | None = None, full_run: bool = False
) -> Modifiers:
    """The modifiers from the actor's and the target's condition. `target` is given only for an attack."""
    arms = creature.arms
    halves = {
        "body wounded": creature.points(TORSO) > 0,
        "one leg out": creature.legs == 1,
        ONE_HANDED: weapon is not None and weapon.two_handed and len(arms) < 2,
        "full run": full_run,
        "Protection": target is not None and any(is_of_kind(creature, kind) for kind in target.sheet.wards),
    }
    found = Modifiers(factors={cause: HALF for cause, applies in halves.items() if applies})
    if weapon and arms and creature.points(arms[0]):
        found.flat["weapon arm wounded"] = -2
    if not creature.legs:
        found.factors["both legs out"] = QUARTER
    if target and target.stunned:
        found.factors["target stunned"] = DOUBLE
    if target and target.sheet.legs < 2:
        found.factors["target lamed"] = DOUBLE
    if target and target.sheet.helpless:
        found.factors["target incapacitated"] = FOURFOLD
    return found


def rulings_on(scene: Scene, creature: Creature, *, attack: bool) -> list[Ruling]:
    if brawler_of(scene, creature) is None:
        return []
    return [r for r in outing_of(scene).rulings if r.who in (None, creature.id) and (attack or not r.attacks_only)]


def gather(
    scene: Scene,
    creature: Creature,
    *,
    weapon: Weapon | None = None,
    target: Brawler | None = None,
    full_run: bool = False,
    lasting_only: bool = False,
) -> Modifiers:
    """The modifiers for the next check, with the GM's rulings and the effects of stunts. It changes nothing."""
    found = from_state(creature, weapon=weapon, target=target, full_run=full_run)
    if not lasting_only:
        effects = stunts.on_next_roll(brawler_of(scene, creature))
        found.factors |= {effect: HALF if effect == "hindered" else DOUBLE for effect in effects}
    for ruling in rulings_on(scene, creature, attack=target is not None):
        if ruling.once and lasting_only:
            continue
        if ruling.modifier:
            found.flat["GM"] = found.flat.get("GM", 0) + ruling.modifier
        if ruling.multiplier:
            found.factors["GM"] = found.factors.get("GM", Fraction(1)) * checks.MULTIPLIERS[ruling.multiplier]
        if ruling.circumstance == "one-handed":
            if weapon and weapon.two_handed:
                found.factors[ONE_HANDED] = HALF
        elif ruling.circumstance:
            found.factors[ruling.circumstance] = HALF
    return found


def spend_rulings(scene: Scene, creature: Creature, *, attack: bool) -> None:
    """Use up the rulings and the effects of stunts that last for one check."""
    stunts.use_up(brawler_of(scene, creature))
    for ruling in rulings_on(scene, creature, attack=attack):
        if ruling.once:
            outing_of(scene).rulings.remove(ruling)


def roll(scene: Scene, creature: Creature, skill: str, base: int, found: Modifiers) -> tuple[Check, dict[str, Value]]:
    """Roll a check. Returns it as anyone may see it, and the secret part of its event."""
    needed, dice = checks.modified(base, found), scene.dice.roll(3)
    result = checks.outcome(dice.total, needed, int(scene.house("exceptional-up-to")))
    factors = {cause: str(factor) for cause, factor in found.factors.items() if factor != 1}
    check = Check(skill, dice, result, {cause: value for cause, value in found.flat.items() if value}, factors)
    if creature.is_npc:
        return check, {"skill": base, "needed": needed}
    check.base, check.needed = base, needed
    return check, {}


def note_seen(brawler: Brawler, what: str, fits: Callable[[int], bool]) -> None:
    """Narrow down one of an NPC's numbers, as anyone watching could. If the GM has changed it, start again."""
    if not brawler.sheet.is_npc:
        return
    for low, high in (brawler.seen.get(what, _RANGES[what]), _RANGES[what]):
        if possible := [value for value in range(low, high + 1) if fits(value)]:
            brawler.seen[what] = (possible[0], possible[-1])
            return
