"""The company that most of these tests keep, and dice by what they do."""

from rules.options import given
from rules.sskiller import events, gm_rulings, powers
from tests.support.rules_table import Table

HIT, MISS, EXCEPTIONAL, MISHAP = "3 3 3", "6 6 5", "1 1 1", "6 6 6"


def faces(total):
    first = min(6, total - 2)
    second = min(6, total - first - 1)
    return f"{first} {second} {total - first - second}"


def dice(*totals):
    """Rolls of 3d6 by their totals. A string is taken as it is."""
    return " | ".join(total if isinstance(total, str) else faces(total) for total in totals)


def outing(*, hero=None, olg=None, friend=False, begin=True, order=None, **table_options):
    """Treebow (skill 11, row 12) against Olg and Ulg (skill 10, row 6), who do only what the GM says."""
    table = Table("sskiller", **table_options)
    table.hero("Treebow", **{"skill": 11, "row": 12} | (hero or {}))
    if friend:
        table.hero("Fern", skill=10, row=6)
    table.npc("Olg", **{"skill": 10, "row": 6, "tactic": "passive"} | (olg or {}))
    table.npc("Ulg", skill=10, row=6, tactic="passive")
    if begin:
        table.begin(order or f"Treebow,{'Fern,' * friend}Olg,Ulg")
    return table


def edit(table, name, **options):
    table.step(lambda scene: scene.game.edit(scene.find(name), given(**options)))


def teach(table, name, skill, level=12):
    edit(table, name, hero_skill=skill, level=level)


def define(table, name, shelf="spells", rolls="", **options):
    table.step(lambda scene: powers.define(scene, shelf, name, given(**options)), rolls)


def place(table, name, position):
    table.step(lambda scene: gm_rulings.place(scene, scene.find_combatants(name), position))


def do(table, who, action, target=None, rolls="", **options):
    return table.give(who, action, target, dice=rolls, options=given(**options))


def needed(table, who="Treebow", target="Olg", **options):
    """The skill at which her attack is made, as it misses."""
    do(table, who, "attack", target, MISS, **options)
    struck = table.one(events.Struck)
    return struck.secret.get("needed", struck.check.needed)


def glance(table, name):
    return table.game.glance(table[name], table.combatant(name))
