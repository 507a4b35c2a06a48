"""Which standing attack each combatant has after a rewind: the last that its player chose."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from rules.scene import Scene
from rules.state import Combatant, Order


def last_chosen(scene: Scene, changes: Iterable[Sequence[Combatant]]) -> dict[str, Order | None]:
    """Find the standing attack last chosen for each combatant, by id.

    `changes` has everyone as they were at first, and then those who had changed by each later turn.
    """
    chosen: dict[str, Order | None] = {}
    latest: dict[str, Combatant] = {}
    for changed in changes:
        before = {c.id: latest[c.id].sheet.standing.keep for c in changed if c.id in latest}
        latest |= {c.id: c for c in changed}
        for c in changed:
            was = before.get(c.id)
            if c.sheet.standing.keep != was and not (was and _ran_its_course(scene, c, was, latest)):
                chosen[c.id] = c.sheet.standing.keep
    return chosen


def _ran_its_course(scene: Scene, actor: Combatant, was: Order, everyone: Mapping[str, Combatant]) -> bool:
    """Whether the rules, and not the player, ended a standing attack or moved it on to the next foe."""
    now, target = actor.sheet.standing.keep, everyone.get(was.target or "")
    target_fell = not (target and scene.is_up(target))
    if not was.until_severity:
        return now is None and target_fell
    if now is None:
        return scene.game.severity(actor.sheet) >= was.until_severity or not scene.is_up(actor)
    # Healing lowers the wound at which it ends.
    is_same = replace(now, target=was.target, until_severity=was.until_severity) == was
    return is_same and 0 < now.until_severity <= was.until_severity and (target_fell or now.target == was.target)
