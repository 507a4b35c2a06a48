"""Starting a fight: who pays, goading, and initiative (T6 to T8)."""

from typing import cast

from rules import events as shared
from rules import roster, rounds
from rules.dice import Roll
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.scene import Scene
from rules.state import Ask, Combatant
from rules.trinians import events
from rules.trinians.state import Fighter, Goad, Ruling, match_of


def begin(scene: Scene, opening: Opening) -> None:
    match = match_of(scene)
    starter = cast(Fighter | None, opening.started_by)
    payer = starter if starter and not starter.sheet.is_npc else None
    for victim in opening.surprised:
        if payer is None and not _is_ambushed_by_npcs(scene, victim, starter):
            raise Refused(f"Surprising {victim.name} is starting the fight. Say who pays the 1 WP, with started-by.")
    if payer:
        if payer.sheet.willpower < 2 or payer.sheet.down:
            raise Refused(f"{payer.name} has no WP to spare for starting it. Name someone else in started-by.")
        payer.sheet.willpower -= 1
    rest = [c for c in match.combatants if c not in opening.order]
    players: list[Combatant] = [c for c in rest if not c.sheet.is_npc and not c.removed]
    npcs = [c for c in rest if c not in players]
    rolls: list[tuple[str, Roll]] = []
    if not opening.order:
        players = _by_initiative(scene, players, rolls)
    order = [*opening.order, *([*npcs, *players] if opening.jump else [*players, *npcs])]
    match.combatants = cast(list[Fighter], order)
    match.goad = None
    scene.tell(shared.Began([c.name for c in match.present], payer.name if payer else None, 1 if payer else 0))
    if rolls:
        scene.tell(events.InitiativeRolled(rolls))


def _is_ambushed_by_npcs(scene: Scene, victim: Combatant, starter: Combatant | None) -> bool:
    if starter:
        return starter.side != victim.side
    return not victim.sheet.is_npc and any(foe.sheet.is_npc for foe in scene.foes(victim))


def _by_initiative(scene: Scene, players: list[Combatant], rolls: list[tuple[str, Roll]]) -> list[Combatant]:
    rolled = [(c, scene.dice.roll(1)) for c in players]
    rolls += [(c.name, roll) for c, roll in rolled]
    order = []
    for face in range(6, 0, -1):
        tied = [c for c, roll in rolled if roll.total == face]
        order += _by_initiative(scene, tied, rolls) if len(tied) > 1 else tied
    return order


def goad(scene: Scene, actor: Combatant, target: Combatant, text: str) -> None:
    match = match_of(scene)
    if match.under_way:
        raise Refused("Goading starts a fight, and this one has begun. Taunt as a stunt: /declare-intent action:other.")
    if target.side == actor.side or not scene.is_up(target):
        raise Refused(f"Goad someone who is on another side and still standing, not {target.name}.")
    if not scene.is_up(actor):
        raise Refused(f"{actor.name} is down, and in no state to goad. /character show says what is needed.")
    if match.goad:
        raise Refused("One goad at a time: the GM has yet to say whether the last was taken.")
    if not text:
        raise Refused("Say what the goad is, in the text option.")
    match.goad = Goad(who=actor.id, target=target.id, serial=match.next_serial())
    scene.tell(events.Goaded(actor.name, target.name, text))


def goad_ask(scene: Scene) -> list[Ask]:
    match = match_of(scene)
    if match.goad is None or match.goad.bites is not None:
        return []
    question = f"say whether {match[match.goad.target].name} will bite"
    choices = {"bites": "Bites", "ignores": "Does not bite"}
    return [Ask(kind="goad", key=f"g{match.goad.serial}", gm=True, question=question, choices=choices)]


def settle_goad(scene: Scene) -> None:
    match = match_of(scene)
    if (goad := match.goad) is None:
        return
    who, target = match.get(goad.who), match.get(goad.target)
    if not (who and target and scene.is_up(who) and scene.is_up(target)) or len(roster.sides_standing(scene)) < 2:
        match.goad = None
    elif goad.bites is not None:
        match.goad = None
        scene.tell(events.GoadAnswered(who.name, target.name, goad.bites))
        if goad.bites:
            target.last_attacker = who.id
            if penalty := int(scene.house("goaded-penalty")):
                match.rulings.append(Ruling(who=target.id, purpose="attack", once=True, dice=-penalty))
            rounds.begin(scene, Opening())
