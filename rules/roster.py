"""Who is in a fight: joining, leaving, and the end."""

from itertools import count as counting

from rules import events, limits, orders
from rules.names import clean_name, exact_matches, fold, matches, mentioned
from rules.refusal import Refused, within
from rules.scene import Scene
from rules.state import Combatant, Sheet, Tactic, copied


def sides_standing(scene: Scene) -> list[str]:
    return list(dict.fromkeys(c.side for c in scene.live.combatants if scene.is_up(c)))


def side_named(scene: Scene, typed: str) -> str:
    sides = [c.side for c in scene.live.present] + [scene.game.player_side, scene.game.npc_side]
    return next(iter(exact_matches(typed, sides, str)), None) or clean_name(typed, "A side's name")


def free_name(scene: Scene, typed: str, *, of: Sheet | None = None) -> str:
    name = clean_name(typed)
    if clash := next((s for s in scene.everyone() if fold(s.name) == fold(name) and s is not of), None):
        raise Refused(f"There is already a {clash.name} here. Choose another name.")
    return name


def join(scene: Scene, sheet: Sheet, side: str | None = None) -> None:
    fight = scene.live
    if place := scene.place_of(scene.at_hand(sheet)):
        if place.gone:
            raise Refused(f"{sheet.name} has left this fight, and cannot come back. Join with another character.")
        raise Refused(f"{sheet.name} is already in this fight. /fight status shows where it stands.")
    if earlier := fight.get(sheet.id):
        fight.combatants.remove(earlier)
    combatant = _enlist(scene, copied(sheet), side or scene.game.player_side, None)
    if scene.game.is_down(combatant.sheet):
        raise Refused(f"{sheet.name} is down, and in no state to fight. /character show says what is needed.")
    scene.tell(events.Joined(sheet.name, combatant.side, fight.under_way))


def add_npcs(
    scene: Scene,
    model: Sheet,
    count: int = 1,
    tactic: Tactic | None = None,
    side: str | None = None,
    *,
    renumber: bool = False,
) -> None:
    """Add copies of `model`. Several are numbered; with `renumber`, so is a single one whose name is taken."""
    fight = scene.live
    within(count, 1, limits.COMBATANTS, "count")
    taken = {fold(sheet.name) for sheet in scene.everyone()}
    clash = fold(model.name) in taken
    if count == 1 and not (clash and renumber):
        names = [free_name(scene, model.name)]
    else:
        numbered = (f"{model.name} {n}" for n in counting(2 if clash else 1))
        free = (name for name in numbered if fold(name) not in taken)
        names = [clean_name(next(free), "A name with its number") for _ in range(count)]
    for name in names:
        sheet = copied(model)
        sheet.id, sheet.name, sheet.player = scene.new_id(), name, None
        combatant = _enlist(scene, sheet, side or scene.game.npc_side, tactic or "grudge")
    scene.tell(events.Arrived(names, combatant.side, fight.under_way))


def _enlist(scene: Scene, sheet: Sheet, side: str, tactic: Tactic | None) -> Combatant:
    fight = scene.live
    if len(fight.present) >= limits.COMBATANTS:
        raise Refused(f"A fight holds {limits.COMBATANTS} combatants at most. /gm remove makes room.")
    # A latecomer goes last, from the next round on.
    combatant: Combatant = scene.game.combatant_type(
        sheet=sheet, side=side_named(scene, side), tactic=tactic, acted=fight.under_way
    )
    scene.game.enlist(scene, combatant)
    fight.combatants.append(combatant)
    return combatant


def remove(scene: Scene, combatant: Combatant) -> None:
    """Take her out of the fight. She stays in `combatants`, marked as removed, so that ids that name her stay valid."""
    _release(scene, combatant, won=False)
    combatant.gone = combatant.removed = True
    if scene.live.first_caller == combatant.id:
        scene.live.first_caller = None
    scene.tell(events.Removed(combatant.name))


def _release(scene: Scene, combatant: Combatant, *, won: bool) -> None:
    scene.game.leave(scene, combatant, won=won)
    combatant.order = combatant.next_order = combatant.draft = None
    standing = combatant.sheet.standing
    standing.keep = None
    if standing.fallback and standing.fallback.target:
        standing.fallback.target = standing.fallback.weapon = standing.fallback.willpower = None
    if not combatant.sheet.is_npc:
        scene.cast[combatant.id] = copied(combatant.sheet)


def winner_named(scene: Scene, typed: str | None) -> str | None:
    """The side that was typed, by its own name or a member's, or None for no winner."""
    sides = list(dict.fromkeys(c.side for c in scene.live.present))
    if typed is None or (fold(typed) in ("none", "nobody") and not matches(typed, sides, str)):
        return None
    if mentioned(typed) is not None:
        return scene.find_combatant(typed).side
    if not exact_matches(typed, sides, str):
        scene.refuse_if_gone(typed, [c.sheet for c in scene.live.present])
    known = {**{c.name: c.side for c in scene.live.present}, **{side: side for side in sides}}
    found = {known[name] for name in matches(typed, known, str)}
    if len(found) != 1:
        raise Refused(f"Name the winning side ({', '.join(sides[:12])}) or one of its members, or leave it out.")
    return found.pop()


def end(scene: Scene, winner: str | None, *, by_gm: bool = False) -> None:
    fight = scene.live
    players_won = any(c.side == winner and not c.sheet.is_npc for c in fight.present)
    for c in fight.present:
        orders.overtake(scene, c)
    scene.tell(events.Ended(winner, players_won, fight.round, by_gm))
    for c in fight.present:
        _release(scene, c, won=fight.under_way and c.side == winner and not c.gone)
    fight.phase, fight.winner = "over", winner
    fight.asks = []
    fight.paused = fight.gated = False
