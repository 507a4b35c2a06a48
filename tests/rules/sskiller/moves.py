"""SSKiller for the property tests. The protocol is in ../test_properties.py."""

import msgspec

from rules import rolls
from rules.sskiller import checks, damage, gm_rulings, kit, mishaps, powers, waiting, wounds
from rules.state import Order
from tests.rules.moves import anyone, combatant, some_of

RULES = [f"K{number}" for number in range(1, 20)]
EITHER = [True, False]
SPELLS = ["Stun Bolt", "Cure Wound", "Protection", "Fireball", "Fog"]
HERO_SKILLS = [*kit.HERO_SKILLS, "Leap", "Bellow"]
STEPS = ["attack", "punch", "run past", "subdue", "sip", "move 20", "move to -9", "flee", "Stun Bolt", "cast Fog"]
STEPS += ["Cure Wound", "Protection against trolls", "Martial Arts", "Sword Skill", "Leap", "cast Fireball"]


def sheet(luck, npc):
    options = {"skill": luck.randint(3, 16), "row": luck.randint(0, 20), "magic": luck.choice([0, 9, 12, 12])}
    options |= {"sips": luck.randint(0, 5), "weapon": luck.choice(["sword", "axe", "hammer", "fist", "weapon"])}
    options |= some_of(luck, armour=range(4), hide=range(4), ranged=EITHER, two_handed=EITHER, made_of=kit.MATERIALS)
    return options | ({"hero": True, "lives": luck.randint(0, 1)} if npc and luck.random() < 0.4 else {})


def fight(luck):
    return {}


def _spell(luck):
    spell = luck.choice([*SPELLS, "Leap", "Bellow"])
    proposal = {"effect": "damage", "row": luck.randint(0, 20)} if spell == "Fireball" else {}
    return {"spell": spell, **proposal, **({"against": "trolls"} if spell == "Protection" else {})}


def order(scene, luck, actor):
    actions = ["attack"] * 4 + ["cast", "combo", "wait-for"] * 3 + ["heal", "move", "flee", "hold", "watch", "other"]
    action = luck.choice([*actions * 2, "surrender", "goad"])
    target = luck.choice([*scene.foes(actor) * 4, combatant(scene, luck)])
    options = {
        "attack": some_of(luck, subdue=EITHER, move=[-20, 0, 15, 30, 61]),
        "cast": _spell(luck),
        "combo": {"first": luck.choice(STEPS[:4]), "second": luck.choice(STEPS), **some_of(luck, third=STEPS)},
        "wait-for": {"trigger": luck.choice([*waiting.TRIGGERS, "the bell"]), **some_of(luck, then=STEPS)},
        "heal": some_of(luck, method=["potion", "magic", "first-aid"], location=damage.LOCATIONS),
        "move": some_of(luck, feet=[-30, 10], to=[-70, 0, 25]),
    }.get(action, {})
    if action == "wait-for" and luck.random() < 0.3:
        options["foe"] = target.name
    aimless = luck.random() < (0.6 if action in ("wait-for", "move") else 0.05)
    return Order(action=action, target=None if aimless else target.id, options=options, text="Hah!")


def rule(scene, luck):
    options = some_of(
        luck,
        modifier=[-40, -2, 3],
        multiplier=list(checks.MULTIPLIERS),
        circumstance=checks.CIRCUMSTANCES,
        rolls=["attack", "defence"],
        once=EITHER,
        clear=EITHER,
    )
    scene.game.rule(scene, luck.choice([None, combatant(scene, luck)]), options)


def correct(scene, luck):
    flags = dict.fromkeys(("down", "dead", "stunned", "surprised", "stuck", "fleeing", "waiting"), EITHER)
    options = some_of(luck, lives=range(11), sips=range(3), position=[-60, 0, 20], protection=["none", "x"], **flags)
    scene.game.correct(scene, anyone(scene, luck), options)


def wound(scene, luck):
    creature = anyone(scene, luck)
    options = {luck.choice(["damage", "subdued"]): luck.choice(["none", *"WWIIKD"])}
    options |= {"location": luck.choice(damage.LOCATIONS)} if creature.hero else {}
    scene.game.correct(scene, creature, options)


def hazard(scene, luck):
    options = some_of(luck, result=list("SWIKD"), row=range(21), modifier=range(-3, 4), location=damage.LOCATIONS)
    scene.game.hazard(scene, anyone(scene, luck), options)


def train(scene, luck):
    creature = anyone(scene, luck)
    for skill in luck.sample(HERO_SKILLS, 5):
        scene.game.edit(creature, {"hero-skill": skill, "level": luck.randint(5, 20)})


def edit(scene, luck):
    weapons = ["bow", "sword", "bear"]
    options = some_of(luck, weapon=weapons, row=range(22), drop_weapon=weapons, magic=[0, 9], sips=[0], usual=EITHER)
    scene.game.edit(anyone(scene, luck), options)


def define(scene, luck):
    shelf, names = luck.choice([("spells", SPELLS), ("hero-skills", ["Leap", "Bellow"])])
    effect = luck.choice([*powers.EFFECTS, "avert"])
    options = {"effect": effect, **({"row": luck.randint(0, 20)} if effect == "damage" else {})}
    options |= some_of(luck, difficulty=list(checks.DIFFICULTIES), touch=EITHER, forget=EITHER)
    powers.define(scene, shelf, luck.choice(names), options)


def fire(scene, luck):
    waiters = [c for c in scene.live.present if c.waiting] or [combatant(scene, luck)]
    waiting.fire(scene, luck.choice(waiters), luck.choice([None, combatant(scene, luck)]))


def choose_mishap(scene, luck):
    mishaps.choose(scene, luck.choice(list(mishaps.CHOICES)), coming=luck.random() < 0.2)


def place(scene, luck):
    gm_rulings.place(scene, [combatant(scene, luck)], luck.choice([-40, 0, 10, 25, 9999]))


def waive(scene, luck):
    gm_rulings.waive(scene, combatant(scene, luck))


def roll(scene, luck):
    creature = anyone(scene, luck)
    options = some_of(luck, difficulty=[*checks.DIFFICULTIES, 5], modifier=range(-3, 4))
    scene.tell(rolls.roll(scene, creature, luck.choice(list(kit.skills_of(creature))), options))


def cast(scene, luck):
    gm_rulings.use_at_once(scene, anyone(scene, luck), anyone(scene, luck), Order(action="cast", options=_spell(luck)))


def heal(scene, luck):
    patient = anyone(scene, luck)
    scene.game.heal(scene, anyone(scene, luck), patient, Order(action="heal", target=patient.id))


MOVES = [train, train, fire, rule, correct, wound, hazard, edit, define, choose_mishap, place, waive, roll, cast, heal]


def check(scene):
    for creature in scene.everyone():
        assert creature.weapons and 0 <= creature.lives <= 9 and 0 <= creature.sips <= 99
        assert all(1 <= points <= 4 for points in [*creature.wounds.values(), *creature.subdued.values()])
        assert len(set(creature.destroyed)) == len(creature.destroyed)
        assert creature.dead or not wounds.is_lethal(creature)
        hurt = {*creature.wounds, *creature.subdued, *creature.destroyed}
        assert hurt <= (set(damage.LOCATIONS) if creature.known_hero else set() if creature.hero else {"torso"})
        if creature.hero and not creature.known_hero:
            place_ = scene.place_of(creature)
            twin = msgspec.structs.replace(creature, hero=False, lives=0)
            assert scene.game.row(creature, place_, secrets=False) == scene.game.row(twin, place_, secrets=False)
    if scene.has_live_fight:
        outing = scene.fight
        assert all(ruling.who is None or not outing[ruling.who].removed for ruling in outing.rulings)
        assert not any(c.waiting and (c.stunned or not scene.is_up(c)) for c in outing.present)
        assert outing.paused or not outing.deeds or any(ask.gm for ask in outing.asks)
