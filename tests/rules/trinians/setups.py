"""Fights that the rule tests start from."""

from rules.trinians import combat
from tests.support.rules_table import Table


def duel(morag=None, thug=None, *, surprised=None, **table_options):
    """Morag, and then a Thug who does nothing unless told. She pays 1 WP only to surprise him."""
    table = Table(**table_options)
    table.girl("Morag", **(morag or {}))
    table.npc("Thug", **{"tactic": "passive", **(thug or {})})
    table.begin("Morag,Thug", surprised=surprised, started_by="Morag" if surprised == "Thug" else None)
    return table


def under_fire(morag=None, weapon="improvised", **table_options):
    """The Thug, with one die, will attack Morag as soon as she has had her turn."""
    table = duel(morag, {"weapon": weapon}, **table_options)
    table.set("Thug", energy=5)
    table.attack("Thug", "Morag")
    return table


def school(house=None, **girls):
    """A campaign with no fight."""
    table = Table(fight=False, house=house)
    for name, options in girls.items():
        table.girl(name, **options)
    return table


def defend(table, name, how=None, willpower=None, dice=""):
    return table.step(lambda scene: combat.defend(scene, scene.find(name), how, willpower), dice)


def ones(count):
    return "1 " * count


def hurt(girl):
    return girl.wound, girl.slaps, girl.willpower
