"""Protection and waiting, when the foe that they name is renamed or goes."""

import pytest

from rules.sskiller import events
from tests.rules.sskiller.outings import do, needed, outing


def rename(table, was, name):
    table.step(lambda scene: setattr(scene.find(was), "name", name))


def test_k13_protection_holds_against_a_foe_who_is_renamed():
    table = outing(olg={"tactic": "manual"}, order="Olg,Treebow,Ulg")
    rename(table, "Olg", "Orc 1")
    table.set("Treebow", protection="orcs")
    rename(table, "Orc 1", "Grishnak")
    assert needed(table, "Grishnak", "Treebow") == 5


def test_k13_protection_holds_against_what_a_foe_was_called_when_it_joined():
    table = outing(olg={"tactic": "manual"}, order="Olg,Treebow,Ulg")
    rename(table, "Olg", "Grishnak")
    table.set("Treebow", protection="olgs")
    assert needed(table, "Grishnak", "Treebow") == 5


@pytest.mark.parametrize("goes", [lambda table: table.remove("Olg"), lambda table: table.set("Olg", dead=True)])
def test_k16_a_wait_for_a_foe_who_has_gone_ends(goes):
    table = outing()
    do(table, "Treebow", "wait-for", trigger="attacks", foe="Olg")
    goes(table)
    assert table.one(events.WaitDropped).who == "Treebow"
    assert table.combatant("Treebow").waiting is None


def test_k16_a_wait_outlasts_the_removal_of_another_foe():
    table = outing()
    do(table, "Treebow", "wait-for", trigger="attacks", foe="Olg")
    table.remove("Ulg")
    assert table.combatant("Treebow").waiting
