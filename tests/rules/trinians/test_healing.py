"""T23 to T27, T29, and game time."""

import pytest

from rules import downtime
from rules import events as shared
from rules.state import Order
from rules.trinians import events
from tests.rules.trinians.setups import duel, hurt, ones, school, under_fire
from tests.support.rules_table import Table


def sick_bay(house=None, **state):
    table = school(house, Morag={"biology": 1}, Enid={"biology": 1}, Hattie={"biology": 1, "bandages": False}, Dot={})
    table.set("Morag", **state)
    return table


def test_t23_a_bandage_takes_biology_bandages_and_one_success_and_leaves_her_battered():
    table = sick_bay(wound="battered")
    assert "Biology 1" in table.refused(table.heal, "Dot", "Morag")
    assert "no bandages" in table.refused(table.heal, "Hattie", "Morag")
    table.heal("Enid", "Morag", "5 1")
    assert (table["Morag"].wound, table["Morag"].bandaged, table["Enid"].bandages) == ("battered", True, True)


def test_t23_each_medic_has_one_try_and_a_conscious_girl_may_treat_herself():
    table = sick_bay(wound="battered")
    table.heal("Enid", "Morag", "4 4")
    assert "has had a try" in table.refused(table.heal, "Enid", "Morag")
    assert table.game.need(table.scene, table["Morag"]).medics == ["Morag"]
    table.heal("Morag", "Morag", "5")
    assert table["Morag"].bandaged


def test_t23_bandaging_waits_until_the_fight_is_over():
    table = duel({"biology": 1})
    table.set("Morag", wound="battered")
    assert "only wakes" in table.refused(table.give, "Morag", "heal", "Morag")


@pytest.mark.parametrize(
    ("house", "aids", "lingers"),
    [
        ({}, 0, True),
        ({}, 1, True),
        ({}, 2, False),
        ({"bandage-is-enough": True}, 0, True),
        ({"bandage-is-enough": True}, 1, False),
    ],
)
def test_t24_a_day_ends_battered_and_a_slap_lingers_without_attention_unless_a_bandage_is_enough(house, aids, lingers):
    table = sick_bay(house, wound="battered")
    for _ in range(aids):
        table.heal("Enid", "Morag", "5 1")
    table.pass_time("hour")
    assert table["Morag"].wound == "battered"
    table.pass_time("day")
    assert (table["Morag"].wound, table["Morag"].lingering) == ("none", lingers)
    assert table.one(shared.TimePassed).untreated == ["Morag"] * lingers


@pytest.mark.parametrize("bandage", [lambda t: t.heal("Morag", "Morag", "5"), lambda t: t.set("Morag", bandaged=True)])
def test_t24_every_medic_has_a_fresh_try_at_the_second_first_aid(bandage):
    table = sick_bay(wound="battered")
    table.heal("Enid", "Morag", "1 1")
    bandage(table)
    table.heal("Enid", "Morag", "5 1")
    assert table["Morag"].treated
    assert "can do nothing" in table.refused(table.heal, "Hattie", "Morag")


@pytest.mark.parametrize("state", [{"wound": "battered"}, {"lingering": True}])
def test_t24_matron_does_both_and_cures_a_lingering_slap(state):
    table = sick_bay(**state)
    table.pass_time("minutes", matron=True)
    table.pass_time("day")
    assert (table["Morag"].wound, table["Morag"].lingering) == ("none", False)


def test_t24_first_aid_cures_a_lingering_slap_with_one_try_a_medic_a_day():
    table = sick_bay(lingering=True)
    table.heal("Hattie", "Morag", "1 1")
    table.pass_time("hour")
    assert "has had a try" in table.refused(table.heal, "Hattie", "Morag")
    table.pass_time("day")
    table.heal("Hattie", "Morag", "5 1")
    assert not table["Morag"].lingering


def test_t24_a_lingering_slap_costs_a_die_stacks_and_is_replaced_by_battered():
    table = sick_bay(lingering=True)
    table.roll("Morag", "biology", "1")
    table.hazard("Morag", result="slapped")
    table.hazard("Morag", result="slapped")
    assert (*hurt(table["Morag"]), table["Morag"].lingering) == ("battered", 0, 10, False)


def test_t24_a_lingering_slap_does_not_make_one_slap_two():
    table = duel()
    table.set("Morag", lingering=True, slaps=1)
    table.end()
    assert (table["Morag"].slaps, table["Morag"].lingering) == (0, True)


def test_t25_first_aid_wakes_her_without_bandages_with_one_try_a_medic():
    table = sick_bay(wound="trashed")
    assert "is down" in table.refused(table.heal, "Morag", "Morag")
    assert "Biology 1" in table.refused(table.heal, "Dot", "Morag")
    table.heal("Enid", "Morag", "4 4")
    assert "has had a try" in table.refused(table.heal, "Enid", "Morag")
    table.heal("Hattie", "Morag", "5 1")
    assert (table["Morag"].wound, table["Morag"].down) == ("trashed", False)


def test_t25_matron_wakes_her_too():
    table = sick_bay(wound="trashed")
    table.pass_time("minutes", matron=True)
    assert (table["Morag"].wound, table["Morag"].down) == ("trashed", False)


def ward_round():
    table = Table()
    table.girl("Enid", biology=1)
    table.girl("Morag")
    table.npc("Thug", tactic="passive")
    table.begin("Enid,Morag,Thug")
    return table


def test_t25_in_a_fight_it_is_the_medics_action_and_the_patient_acts_from_the_next_round():
    table = ward_round()
    table.attack("Morag", "Thug")
    table.set("Morag", wound="trashed")
    table.give("Enid", "heal", "Morag", dice="5 1")
    assert (table.fight.round, table.asked) == (2, [("order", "Enid"), ("order", "Morag")])


def test_t25_nobody_in_a_fight_is_healed_without_a_turn_being_spent():
    table = ward_round()
    table.girl("Hattie", biology=1, join=False)
    table.set("Morag", wound="trashed")
    for medic in ("Enid", "Hattie"):
        assert "takes a turn" in table.refused(table.heal, medic, "Morag")


def test_t25_first_aid_that_has_lost_its_patient_rolls_nothing():
    table = ward_round()
    table.stand("Enid", fallback=Order(action="heal"))
    table.lapse()
    assert table.one(shared.Thwarted).who == "Enid"


@pytest.mark.parametrize(
    ("skill", "level", "dice", "spent"),
    [
        ("team_sports", 5, 1, 0),
        ("marksman", 5, 1, 0),
        ("track_and_field", 5, 1, 0),
        ("biology", 4, 3, 1),
        ("cdt", 5, 4, 1),
        ("biology", 0, 2, 1),
    ],
)
def test_t25_awake_she_has_one_physical_die_that_willpower_cannot_help_and_half_of_the_rest(skill, level, dice, spent):
    table = school(Morag={skill: level})
    table.set("Morag", wound="trashed", down=False)
    table.roll("Morag", skill, ones(dice), willpower=1)
    assert table["Morag"].willpower == 10 - spent


def test_t25_driving_is_physical():
    table = duel({"cdt": 5, "weapon": "tractor"})
    table.set("Morag", wound="trashed", down=False)
    table.attack("Morag", "Thug", willpower=2, dice="1 | 1")
    assert table["Morag"].willpower == 10


def test_t25_any_hit_puts_her_down_again_with_no_damage_roll_and_no_willpower_lost():
    table = under_fire({"track_and_field": 5})
    table.set("Morag", wound="trashed", down=False)
    table.hold("Morag", dice="5 | 1")
    assert (table["Morag"].down, table["Morag"].willpower) == (True, 10)


def test_t26_a_day_lifts_trashed_to_a_battered_that_only_the_adventures_end_cures():
    table = sick_bay(wound="trashed")
    for _ in range(3):
        table.pass_time("day", matron=True)
        assert table["Morag"].wound == "battered"
        assert "end of the adventure" in table.refused(table.heal, "Enid", "Morag")
    table.pass_time("adventure")
    assert (table["Morag"].wound, table["Morag"].lingering) == ("none", False)


WOUNDS_AND_COSTS = [
    ({"slaps": 2}, 1),
    ({"lingering": True}, 1),
    ({"wound": "battered", "slaps": 1}, 2),
    ({"wound": "battered", "lasting": True}, 2),
    ({"wound": "trashed"}, 3),
]


def coven(state, skill, energy):
    table = school(Morag={}, Hecate={"religious_studies": skill})
    table.set("Morag", **state)
    table.set("Hecate", energy=energy)
    return table


@pytest.mark.parametrize(("state", "cost"), WOUNDS_AND_COSTS)
@pytest.mark.parametrize(("face", "well"), [(5, True), (4, False)])
def test_t27_one_success_clears_every_wound_and_the_energy_goes_either_way(state, cost, face, well):
    table = coven(state, cost, 3)
    table.heal("Hecate", "Morag", f"{face} {ones(cost)}", method="magic")
    assert (table.game.need(table.scene, table["Morag"]) is None, table["Hecate"].energy) == (well, 3 - cost)


@pytest.mark.parametrize(("state", "cost"), WOUNDS_AND_COSTS)
def test_t27_it_needs_as_much_religious_studies_and_energy_as_the_wound_costs(state, cost):
    for skill, energy, lack in [(cost - 1, cost, "Religious Studies"), (cost, cost - 1, "Magical Energy")]:
        table = coven(state, skill, energy)
        assert lack in table.refused(table.heal, "Hecate", "Morag", method="magic")


def test_t27_in_a_fight_it_is_an_action():
    table = duel({"religious_studies": 2})
    table.set("Morag", wound="battered", energy=2)
    table.give("Morag", "heal", "Morag", options={"method": "magic"}, dice="5 1")
    assert (table.one(events.Charmed).energy, table["Morag"].wound, table.fight.round) == (2, "none", 2)


@pytest.mark.parametrize(
    ("house", "before", "span", "after"),
    [
        ({}, 5, "hour", 5),
        ({}, 5, "day", 6),
        ({}, 10, "day", 10),
        ({"rest-willpower": 3}, 5, "day", 8),
        ({"rest-willpower": 0}, 5, "day", 5),
        ({}, 0, "minutes", 0),
        ({}, 0, "scene", 1),
        ({}, 0, "day", 2),
        ({}, 0, "adventure", 10),
    ],
)
def test_t29_rest_willpower_comes_back_slowly(house, before, span, after):
    table = sick_bay(house, willpower=before)
    table.pass_time(span)
    assert table["Morag"].willpower == after


@pytest.mark.parametrize(
    ("state", "lingers"),
    [({"wound": "trashed"}, False), ({"slaps": 2}, False), ({"lingering": True}, True), ({"wound": "battered"}, True)],
)
def test_t29_the_adventures_end_clears_every_wound_but_a_lingering_slap(state, lingers):
    table = sick_bay(**state)
    table.pass_time("adventure")
    assert (*hurt(table["Morag"]), table["Morag"].lingering) == ("none", 0, 10, lingers)


def test_t29_an_npc_regains_no_more_than_it_was_given():
    table = duel()
    table.hazard("Thug", result="trashed")
    table.pass_time("adventure")
    assert hurt(table["Thug"]) == ("none", 0, 3)


def test_no_time_passes_for_anyone_in_a_live_fight():
    table = duel()
    table.girl("Enid", join=False)
    table.girl("Dot", join=False)
    table.scene.busy = {table["Dot"].id: 7}
    for name in ("Morag", "Thug", "Enid", "Dot"):
        table.set(name, slaps=2)
    table.pass_time("hour")
    assert [table[name].slaps for name in ("Morag", "Thug", "Enid", "Dot")] == [2, 2, 0, 2]
    assert table.one(shared.TimePassed).fighting == ["Morag", "Dot"]
    assert "in a fight" in table.refused(table.step, lambda s: downtime.pass_time(s, "day", who=[s.find("Morag")]))


def test_wounds_willpower_and_energy_come_to_the_next_fight():
    table = duel()
    table.set("Morag", wound="battered", willpower=6, energy=2)
    table.end()
    table.step(downtime.call_sick_list)
    assert [(need.who, need.need) for need in table.one(shared.SickList).needs] == [("Morag", "a bandage")]
    table.open()
    table.join("Morag")
    assert (*hurt(table["Morag"]), table["Morag"].energy) == ("battered", 0, 6, 2)
