"""The fight that the tests of the shared round start from. Every pool in it is one die."""

from rules import events
from rules.trinians.events import Attacked
from tests.support.rules_table import Table

MISS = "1 | 1 | "
TRASH = "5 | 1 | 6 | "


def party(girls="Morag,Enid", *, order=None, pace="brisk", **npcs):
    """`npcs` are tactics by name."""
    table = Table(pace=pace)
    for name in girls.split(","):
        table.girl(name)
    for name, tactic in (npcs or {"Thug": "passive"}).items():
        table.npc(name, tactic=tactic)
    table.begin(order or girls)
    return table


def waiting_on(table):
    return [name for _, name in table.asked]


def declared(table):
    return [event.who for event in table.told(events.Declared)]


def blows(table):
    return [(event.attacker, event.target) for event in table.told(Attacked)]


def all_hold(table, dice="", **more):
    *first, last = waiting_on(table)
    for name in first:
        table.hold(name)
    table.hold(last, dice=dice, **more)
