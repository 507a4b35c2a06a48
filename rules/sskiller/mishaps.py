"""Exceptional failures (K9)."""

from typing import cast

from rules import events as shared
from rules.dice import Roll
from rules.names import pick_word
from rules.refusal import Refused
from rules.scene import Scene
from rules.sskiller import attacks, events
from rules.sskiller.events import Mishap
from rules.sskiller.state import Brawler, Fumble, outing_of
from rules.state import copied

CHOICES: dict[str, str] = {"stuck": "Stuck", "ally": "At an ally", "self": "At oneself", "nothing": "Nothing"}
_SHEET_FIELDS = ("wounds", "subdued", "destroyed", "dead", "lives", "out", "surrendered")
_FIGHT_FIELDS = ("stun", "stuck", "gone", "surprised", "waiting")


def by_die(face: int) -> Mishap:
    return "stuck" if face <= 3 else "ally" if face <= 5 else "self"


def next_ally(scene: Scene, actor: Brawler) -> Brawler | None:
    seats = outing_of(scene).combatants
    place = seats.index(actor)
    return next((c for c in seats[place + 1 :] + seats[:place] if c.side == actor.side and scene.is_up(c)), None)


def begin(scene: Scene, fumble: Fumble) -> bool:
    """Roll and apply a mishap. Returns False, without applying it, if the GM must first say whether the die stands."""
    outing = outing_of(scene)
    if chosen := outing.next_mishap:
        outing.next_mishap = None
        apply_mishap(scene, fumble, chosen)
        return True
    roll = scene.dice.roll(1)
    fumble.rolled = by_die(roll.total)
    if scene.house("mishaps") == "ask":
        scene.tell(events.MishapRolled(outing[fumble.who].name, fumble.rolled, roll))
        return False
    apply_mishap(scene, fumble, fumble.rolled, roll)
    return True


def apply_mishap(
    scene: Scene, fumble: Fumble, mishap: Mishap, roll: Roll | None = None, *, replaces: bool = False
) -> None:
    outing = outing_of(scene)
    actor, spell = outing[fumble.who], fumble.step.action != "attack"
    ally = next_ally(scene, actor) if mishap == "ally" else None
    if mishap == "ally" and ally is None:
        mishap = "stuck"
    victim = ally or actor
    fumble.before = copied(victim)
    scene.tell(events.Mishapped(actor.name, mishap, roll, ally.name if ally else None, spell, replaces))
    if mishap == "stuck":
        actor.stuck = True
    elif mishap != "nothing" and spell:
        attacks.use_power(scene, actor.sheet, victim.sheet, fumble.step, "mishap", at_skill=fumble.needed)
    elif mishap != "nothing":
        attacks.strike(scene, actor, victim, fumble.step, "mishap", at_skill=fumble.needed)
    fumble.after = copied(victim)
    outing.last_fumble = fumble


def _snapshot(brawler: Brawler) -> list[object]:
    return [getattr(brawler.sheet, name) for name in _SHEET_FIELDS] + [getattr(brawler, name) for name in _FIGHT_FIELDS]


def choose(scene: Scene, typed: str, *, coming: bool = False) -> None:
    """Replace the latest mishap with the GM's choice, or with `coming` set the next one."""
    outing, mishap = outing_of(scene), cast(Mishap, pick_word(typed, CHOICES, "mishap"))
    if coming:
        outing.next_mishap = mishap
        scene.tell(shared.Ruled(None, ["the next mishap is of the GM's choosing"], secret={"mishap": mishap}))
        return
    if outing.deeds and (beat := outing.deeds[-1].beats[0]).kind == "mishap":
        beat.answer = mishap
        return
    if (fumble := outing.last_fumble) is None:
        raise Refused("There has been no mishap in this fight. Add next:true to choose the next one.")
    assert fumble.before is not None and fumble.after is not None
    victim, actor = outing.get(fumble.before.id), outing.get(fumble.who)
    if not (victim and actor) or victim.removed or actor.removed or _snapshot(victim) != _snapshot(fumble.after):
        raise Refused(
            f"More has happened to {fumble.before.name} since that mishap. "
            "Go back with /gm undo and choose it with next:true, or put things right with /gm set."
        )
    if victim is not actor and not scene.is_up(actor):
        raise Refused(f"{actor.name} is out of the fight now. Put things right with /gm set.")
    before = copied(fumble.before)
    for name in _SHEET_FIELDS:
        setattr(victim.sheet, name, getattr(before.sheet, name))
    for name in _FIGHT_FIELDS:
        setattr(victim, name, getattr(before, name))
    apply_mishap(scene, fumble, mishap, replaces=True)
