"""The orders of those who are not asked: NPCs, standing orders, and the absent."""

from msgspec.structs import replace

from rules.scene import Scene
from rules.state import Combatant, Order, Sheet

BADLY_HURT = 2


def can_attack(scene: Scene, actor: Combatant, target: Combatant | None, order: Order) -> bool:
    if target is None or not scene.is_up(target):
        return False
    return scene.game.obstacle(scene, actor, target, order) is None


def targets(scene: Scene, actor: Combatant, order: Order) -> list[Combatant]:
    """The foes that the actor could attack, in order of play. NPCs skip absent players' characters if they can."""
    foes = [foe for foe in scene.foes(actor) if can_attack(scene, actor, foe, order)]
    present = [foe for foe in foes if not scene.is_absent(foe)]
    return present if present and actor.sheet.is_npc else foes


def is_badly_hurt(scene: Scene, sheet: Sheet) -> bool:
    return scene.game.severity(sheet) >= BADLY_HURT


def next_bad_wound(scene: Scene, sheet: Sheet) -> int:
    """The severity that counts as badly hurt or, for a character who already is, the next one up."""
    return max(BADLY_HURT, scene.game.severity(sheet) + 1)


def _has_had_enough(scene: Scene, actor: Combatant, keep: Order) -> bool:
    return keep.until_severity > 0 and (
        scene.game.severity(actor.sheet) >= keep.until_severity or not scene.is_up(actor)
    )


def standing_order(scene: Scene, actor: Combatant) -> Order | None:
    standing = actor.sheet.standing
    if standing.flee_when_hurt and is_badly_hurt(scene, actor.sheet):
        return Order(action="flee", source="standing")
    if standing.keep and (target := _standing_target(scene, actor, standing.keep)):
        return replace(standing.keep, target=target.id, until_severity=0, source="standing")
    return None


def _standing_target(scene: Scene, actor: Combatant, keep: Order) -> Combatant | None:
    """Whom the actor's standing attack would strike now, if anyone."""
    if _has_had_enough(scene, actor, keep):
        return None
    if can_attack(scene, actor, target := scene.live.get(keep.target), keep):
        return target
    return next(iter(targets(scene, actor, keep)), None) if keep.until_severity else None


def drop_spent(scene: Scene) -> None:
    """End each autopilot whose player is back, and each standing attack that has run its course."""
    for c in scene.live.combatants:
        if c.while_away and not scene.is_absent(c):
            c.tactic, c.while_away = None, False
        if (keep := c.sheet.standing.keep) is None:
            continue
        if _has_had_enough(scene, c, keep):
            c.sheet.standing.keep = None
        elif keep.until_severity:
            # The attacker may have been healed, or the target felled.
            keep.until_severity = min(keep.until_severity, next_bad_wound(scene, c.sheet))
            keep.target = target.id if (target := _standing_target(scene, c, keep)) else keep.target
        elif not ((target := scene.live.get(keep.target)) and scene.is_up(target)):
            c.sheet.standing.keep = None


def unasked_order(scene: Scene, actor: Combatant) -> Order:
    if order := standing_order(scene, actor):
        return order
    if actor.tactic:
        return _by_tactic(scene, actor)
    order = replace(actor.sheet.standing.fallback or Order(action="hold"), source="fallback")
    if order.action == "attack" and not can_attack(scene, actor, scene.live.get(order.target), order):
        if not (foes := targets(scene, actor, order)):
            return Order(action="hold", source="fallback")
        # WP that the player allowed against one foe is not spent on another.
        return replace(order, target=foes[0].id, willpower=None if order.target else order.willpower)
    return order


def _by_tactic(scene: Scene, actor: Combatant) -> Order:
    if actor.tactic == "passive":
        return Order(action="hold", source="tactic")
    if actor.tactic == "coward" and scene.game.severity(actor.sheet):
        return Order(action="flee", source="tactic")
    if actor.sheet.is_npc and (order := scene.game.instinct(scene, actor)):
        return order
    attack = Order(action="attack", source="tactic")
    if not (foes := targets(scene, actor, attack)):
        return Order(action="hold", source="tactic")
    if actor.tactic == "random":
        target = foes[scene.dice.pick(len(foes))]
    elif actor.tactic == "weakest":
        target = max(foes, key=lambda foe: scene.game.frailty(foe.sheet))
    else:
        target = min(foes, key=lambda foe: (foe.id != actor.last_attacker, foe.npc_attacks))
    return replace(attack, target=target.id)
