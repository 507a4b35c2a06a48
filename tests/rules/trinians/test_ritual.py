"""T28."""

import pytest

from rules.trinians import events, ritual
from tests.rules.trinians.setups import school


def do(table, command, *names, dice=""):
    table.step(lambda scene: command(scene, *map(scene.find, names)), dice)


def circle(*witches, house=None):
    table = school(
        house, Morag={"religious_studies": 3}, Enid={"religious_studies": 1}, Hecate={"religious_studies": 2}, Dot={}
    )
    do(table, ritual.start, "Morag")
    for witch in witches:
        do(table, ritual.join, witch, "Morag")
    return table


@pytest.mark.parametrize(("dice", "energy"), [("5 6 1 | 5 2", 3), ("4 4 4 | 1 1", 0)])
def test_t28_the_recipient_pays_at_the_start_and_gains_each_success_of_the_witches_in_order_of_joining(dice, energy):
    table = circle("Hecate", "Enid")
    assert table["Morag"].willpower == 9
    do(table, ritual.finish, "Morag", dice=dice)
    assert [name for name, _ in table.one(events.RitualFinished).tests] == ["Hecate", "Enid"]
    assert (table["Morag"].energy, table["Morag"].willpower, table["Morag"].ritual) == (energy, 9, None)


def test_t28_the_recipient_the_unschooled_and_those_already_in_cannot_join():
    table = circle("Enid")
    for name, reason in [("Morag", "does not join"), ("Dot", "Religious Studies 1"), ("Enid", "already joined")]:
        assert reason in table.refused(do, table, ritual.join, name, "Morag")


def test_t28_it_takes_two_or_as_many_as_ritual_witches_says():
    table = circle("Enid")
    assert "needs 2 witches" in table.refused(do, table, ritual.finish, "Morag")
    table = circle("Enid", house={"ritual-witches": 1})
    do(table, ritual.finish, "Morag", dice="5 5")
    assert table["Morag"].energy == 2


@pytest.mark.parametrize(
    "mishap",
    [
        lambda table: table.set("Enid", wound="trashed"),
        lambda table: table.step(lambda scene: scene.game.edit(scene.find("Enid"), {"religious-studies": 0})),
        lambda table: table.scene.busy.update({table["Enid"].id: 7}),
    ],
)
def test_t28_a_witch_who_could_no_longer_join_no_longer_counts(mishap):
    table = circle("Enid", "Hecate")
    mishap(table)
    assert "has 1" in table.refused(do, table, ritual.finish, "Morag")


def test_t28_never_during_a_fight():
    table = circle("Enid", "Hecate")
    table.open()
    table.join("Morag")
    table.join("Dot", side="Lower Fifth")
    table.begin("Morag")
    for command, names in [(ritual.finish, ["Morag"]), (ritual.start, ["Dot"]), (ritual.join, ["Dot", "Morag"])]:
        assert "in a fight" in table.refused(do, table, command, *names)


def test_t28_she_cannot_pay_with_her_last_point():
    table = circle()
    table.set("Dot", willpower=1)
    assert "the last" in table.refused(do, table, ritual.start, "Dot")


@pytest.mark.parametrize("stop", [lambda table: do(table, ritual.cancel, "Morag"), lambda t: t.pass_time("scene")])
def test_t28_an_unfinished_ritual_keeps_its_price(stop):
    table = circle("Enid")
    stop(table)
    assert (table["Morag"].ritual, table["Morag"].willpower) == (None, 9)


def test_t28_energy_is_gone_after_a_day():
    table = circle()
    table.set("Morag", energy=4)
    table.pass_time("hour")
    assert table["Morag"].energy == 4
    table.pass_time("day")
    assert table["Morag"].energy == 0
