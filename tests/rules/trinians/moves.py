"""St. Trinians for the property tests. The protocol is in ../test_properties.py."""

from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from rules import rolls
from rules.refusal import Refused
from rules.state import Order
from rules.trinians import combat, gm_rulings, kit, opening, ritual
from rules.trinians.state import How
from tests.rules.moves import anyone, combatant, some_of

RULES = [f"T{number}" for number in range(1, 30)]
WEAPONS = [*kit.KINDS, "hockey stick", "wand (magic)", "bottle"]
EITHER = [True, False]


def sheet(luck, npc):
    options = {option: luck.randint(0, 5) for option in kit.SKILL_OPTIONS} | {"weapon": luck.choice(WEAPONS)}
    return options | ({"willpower": luck.randint(1, 10)} if npc else {"bandages": luck.random() < 0.8})


def fight(luck):
    return {"single-defence": luck.random() < 0.2}


def _willpower(luck):
    return luck.choice([None] * 6 + [0, 1, 2, 3, 4])


def _healing(luck, patient):
    method = luck.choice(["first-aid", "first-aid", "magic", "magic", "potion"])
    return Order(action="heal", target=patient.id, willpower=_willpower(luck), options={"method": method})


def _patient(luck, sheets):
    return luck.choice([girl for girl in sheets if girl.wound != "none" or girl.all_slaps] or sheets)


def order(scene, luck, actor):
    if actor.order and luck.random() < 0.4:
        return Order(action=actor.order.action, target=actor.order.target, willpower=_willpower(luck))
    action = luck.choice(["attack"] * 12 + ["heal"] * 4 + ["other", "other", "flee", "hold", "surrender", "cast"])
    target = luck.choice([*scene.foes(actor) * 3, combatant(scene, luck)])
    if action == "heal":
        made = _healing(luck, _patient(luck, [c.sheet for c in scene.live.present]))
    elif action == "attack":
        weapon = luck.choice([None] * 30 + WEAPONS)
        made = Order(action=action, target=target.id, weapon=weapon, willpower=_willpower(luck))
    else:
        made = Order(action=action, target=luck.choice([None, target.id]), text="Look behind you!")
    return replace(made, intent=luck.random() < 0.5)


def defend(scene, luck):
    combat.defend(scene, anyone(scene, luck), luck.choice([None, *get_args(How)]), _willpower(luck))


def goad(scene, luck):
    opening.goad(scene, combatant(scene, luck), combatant(scene, luck), "Boo.")


def rule(scene, luck):
    options = some_of(
        luck,
        difficulty=range(1, 8),
        dice=[-20, -1, 2, 20],
        skill=[*kit.SKILLS, "Latin"],
        rolls=["attack", "defence"],
        once=EITHER,
        clear=EITHER,
    )
    scene.game.rule(scene, luck.choice([None, combatant(scene, luck)]), options)


def correct(scene, luck):
    flags = ("down", "lingering", "lasting", "bandaged", "treated", "dead", "surprised", "fleeing", "fresh_tries")
    numbers = {"slaps": range(4), "willpower": [0, 1, 2, 10, 11], "energy": [0, 1, 3, 99]}
    options = some_of(luck, wound=["none", "battered", "trashed"], **numbers, **dict.fromkeys(flags, EITHER))
    scene.game.correct(scene, anyone(scene, luck), options)


def give_energy(scene, luck):
    for girl in scene.everyone():
        scene.game.correct(scene, girl, {"energy": luck.randint(1, 4)})


def hazard(scene, luck):
    options = some_of(luck, result=["slapped", "battered", "trashed"] * 3 + ["killed"], modifier=range(-3, 4))
    scene.game.hazard(scene, anyone(scene, luck), options)


def charge(scene, luck):
    gm_rulings.change_willpower(scene, anyone(scene, luck), luck.randint(-10, 5))


def block_path(scene, luck):
    gm_rulings.block_path(scene, combatant(scene, luck), [combatant(scene, luck)])


def edit(scene, luck):
    options = some_of(luck, weapon=WEAPONS, add_weapon=WEAPONS, drop_weapon=WEAPONS, biology=range(7), bandages=EITHER)
    scene.game.edit(anyone(scene, luck), options)


def roll(scene, luck):
    options = some_of(luck, difficulty=range(1, 8), willpower=range(-1, 5))
    scene.tell(rolls.roll(scene, anyone(scene, luck), luck.choice(kit.SKILLS), options))


def heal(scene, luck):
    medic, patient = anyone(scene, luck), _patient(luck, scene.everyone())
    scene.game.heal(scene, medic, patient, _healing(luck, patient))


def hold_ritual(scene, luck):
    recipient = anyone(scene, luck)
    if recipient.ritual is None:
        ritual.start(scene, recipient)
    for witch in scene.everyone():
        # A witch is refused before anything changes.
        with suppress(Refused):
            ritual.join(scene, witch, recipient, _willpower(luck) or 0)
    if luck.random() < 0.5:
        luck.choice([ritual.finish, ritual.finish, ritual.cancel])(scene, recipient)


MOVES = [*[defend, goad, correct, hazard, heal, hold_ritual, give_energy] * 2, rule, charge, block_path, edit, roll]


def check(scene):
    for girl in scene.everyone():
        assert 0 <= girl.willpower <= girl.full_willpower <= 10
        assert 0 <= girl.energy <= 99 and 0 <= girl.defence_willpower <= 3
        assert 0 <= girl.slaps <= girl.all_slaps <= (0 if girl.wound == "trashed" else 2)
        assert girl.wound == "trashed" or not girl.out
        assert girl.wound == "none" or not girl.lingering
        assert girl.wound == "battered" or not (girl.lasting or girl.bandaged or girl.treated)
        assert len(set(girl.tried)) == len(girl.tried)
    if scene.has_live_fight:
        match = scene.fight
        assert all(ruling.who is None or not match[ruling.who].removed for ruling in match.rulings)
        assert match.blow is None or match.blow.shown
        assert match.goad is None or match.phase == "setup"
        assert not any(c.declared for c in match.combatants if c.sheet.is_npc)
