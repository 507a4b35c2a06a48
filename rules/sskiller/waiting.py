"""Waiting actions (K16)."""

from rules import events as shared
from rules.refusal import Refused
from rules.scene import Scene
from rules.sskiller import events, kit, moving, powers, words
from rules.sskiller.state import Beat, Brawler, Creature, Deed, foes_of, outing_of
from rules.state import Ask, Order, copied

TRIGGERS = ("attacks", "moves", "arrives")


def begin_waiting(scene: Scene, actor: Brawler, order: Order) -> None:
    actor.waiting, actor.trigger_put = copied(order), False
    announce(scene, actor, still=False)


def announce(scene: Scene, actor: Brawler, *, still: bool) -> None:
    assert actor.waiting is not None
    plan = words.step(actor.waiting)
    if actor.sheet.is_npc:
        scene.tell(events.LayInWait(actor.name, still=still, secret={"plan": plan}))
    else:
        scene.tell(events.LayInWait(actor.name, plan, still))


def drop_hopeless(scene: Scene) -> None:
    """End each wait for a named foe who has gone, died or changed sides. One who is only down may get up again."""
    outing = outing_of(scene)
    # A foe who has just escaped may still set it off.
    if outing.deeds:
        return
    for waiter in outing.combatants:
        foe = outing.get(str(waiter.waiting.options.get("foe-id"))) if waiter.waiting else None
        if foe and (foe.gone or foe.sheet.dead or foe.side == waiter.side) and foes_of(scene, waiter):
            waiter.waiting = None
            scene.tell(events.WaitDropped(waiter.name))


def _is_met(waiter: Brawler, cause: Brawler, alert: Beat) -> bool:
    if waiter.waiting is None or waiter.waiting.options["trigger"] != alert.trigger:
        return False
    if waiter.waiting.options.get("foe-id", cause.id) != cause.id:
        return False
    if alert.start is None or alert.end is None:
        return True
    before, after = abs(alert.start - waiter.position), abs(alert.end - waiter.position)
    if alert.trigger == "arrives":
        passes = min(alert.start, alert.end) <= waiter.position <= max(alert.start, alert.end)
        return before > moving.REACH and (after <= moving.REACH or passes)
    # A foe who is going away is caught on setting off, and one who is coming on arriving.
    return after > before or cause.position == alert.end


def first_waiter(scene: Scene, cause: Brawler, alert: Beat) -> Brawler | None:
    return next((c for c in foes_of(scene, cause) if _is_met(c, cause, alert)), None)


def start_waiting_action(scene: Scene, waiter: Brawler, cause: Brawler | None) -> None:
    outing, order = outing_of(scene), waiter.waiting
    assert order is not None
    waiter.waiting = None
    step = order.steps[0]
    if step.target is None and cause and aims_at_foe(scene, step):
        step.target = cause.id
    trigger = order.options["trigger"]
    told = f"{cause.name} {trigger}" if cause and trigger != "words" else words.trigger(order)
    scene.tell(events.WaitSprung(waiter.name, told))
    beats = [Beat(kind="avert"), Beat(kind="open")]
    cause_id = cause.id if cause else step.target
    deed = Deed(who=waiter.id, serial=order.serial, steps=[step], beats=beats, occasion="waited", cause=cause_id)
    outing.deeds.append(deed)


def aims_at_foe(scene: Scene, step: Order) -> bool:
    if step.action in ("cast", "feat"):
        return powers.power_of(scene, step).hostile
    return step.action in ("attack", "run-past")


def fire(scene: Scene, waiter: Brawler, cause: Brawler | None = None) -> None:
    """Set off a waiting action, because the GM says that its trigger has been met."""
    outing = outing_of(scene)
    if waiter.waiting is None or not scene.is_up(waiter):
        waiters = [c.name for c in outing.present if c.waiting and scene.is_up(c)]
        advice = f"Those waiting: {', '.join(waiters[:12])}." if waiters else "A wait begins on its owner's turn."
        raise Refused(f"{waiter.name} is not waiting for anything. {advice}")
    if cause and (cause is waiter or not scene.is_up(cause)):
        raise Refused("Name someone else who is still up as the cause, or leave it out.")
    start_waiting_action(scene, waiter, cause)


def averting_skills(scene: Scene, creature: Creature) -> tuple[list[str], list[str]]:
    """The character's Hero skills that the GM has defined to avert a waiting action, or that nobody has defined."""
    defined = {
        name: powers.defined(scene, Order(action="feat", options={"spell": name})) for name in creature.hero_skills
    }
    averting = [name for name, power in defined.items() if power and power.effect == "avert"]
    return averting, [name for name, power in defined.items() if power is None and name not in kit.HERO_SKILLS]


def trigger_asks(scene: Scene) -> list[Ask]:
    """Ask the GM about each player's trigger that was given in words. The fight does not wait for the answers."""
    return [
        Ask(
            kind="trigger",
            key=f"w{c.waiting.serial}",
            who=c.id,
            gm=True,
            question=f"{c.name} is waiting until {words.trigger(c.waiting)}. Tell me when",
            choices={"now": "It happens", "later": "Not yet"},
        )
        for c in outing_of(scene).present
        if c.waiting and c.waiting.options["trigger"] == "words" and not (c.trigger_put or c.sheet.is_npc)
    ]


def answer(scene: Scene, waiter: Brawler, choice: str | None) -> None:
    waiter.trigger_put = True
    if choice == "now" and waiter.waiting:
        start_waiting_action(scene, waiter, None)
    elif choice:
        scene.tell(shared.Ruled(waiter.name, ["the trigger has not been met yet"]))
