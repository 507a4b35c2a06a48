"""T1 to T5. The scripted dice fail any test whose pool is of another size."""

import pytest

from rules import events as shared
from rules.trinians import events, gm_rulings
from tests.rules.trinians.setups import duel, ones, school, under_fire
from tests.support.rules_table import Table


def rolled(table, skill, dice, **options):
    table.roll("Morag", skill, dice, **options)
    return table.one(events.Rolled).test


@pytest.mark.parametrize(
    ("option", "spelling"),
    [
        ("team_sports", "Games (Team Sports)"),
        ("marksman", "games: marksman"),
        ("track_and_field", "Games (Track & Field)"),
        ("track_and_field", "track-and-field"),
        ("biology", "bio"),
        ("religious_studies", "religious-studies"),
        ("cdt", "CDT"),
    ],
)
@pytest.mark.parametrize(("level", "dice"), [(0, 1), (5, 6)])
def test_t1_a_pool_is_skill_plus_one(option, spelling, level, dice):
    assert len(rolled(school(Morag={option: level}), spelling, ones(dice)).roll.faces) == dice


def test_t1_skills_run_to_five_for_a_girl_and_ten_for_an_npc():
    table = Table()
    assert "0 to 5" in table.refused(table.girl, "Morag", marksman=6)
    assert "0 to 5" in table.refused(table.girl, "Morag", marksman=-1)
    assert "0 to 5" in table.refused(table.girl, "Morag", skill="Forgery", level=6)
    assert "0 to 10" in table.refused(table.npc, "Ogre", marksman=11)
    table.npc("Ogre", marksman=10)
    assert table["Ogre"].skill("Marksman") == 10


def test_t1_a_sheet_may_hold_any_other_skill():
    table = school(Morag={"skill": "Forgery", "level": 2})
    assert rolled(table, "forgery", ones(3)).skill == "Forgery"
    assert "Forgery" in table.refused(table.roll, "Morag", "Forgary")
    assert rolled(table, "Latin", ones(1)).skill == "Latin"


@pytest.mark.parametrize(("options", "successes"), [({}, 2), ({"difficulty": 2}, 5), ({"difficulty": 6}, 1)])
def test_t2_a_die_that_shows_the_difficulty_or_more_is_a_success(options, successes):
    assert rolled(school(Morag={"cdt": 5}), "cdt", "1 2 3 4 5 6", **options).successes == successes


@pytest.mark.parametrize("options", [{"difficulty": 1}, {"difficulty": 7}, {}, {"dice": 1, "rolls": "tuesday"}])
def test_t2_a_ruling_that_makes_no_sense_is_refused(options):
    table = duel()
    assert table.refused(table.rule, **options)
    assert table.fight.rulings == []


def test_t2_a_ruling_for_the_whole_fight_binds_everyone():
    table = duel()
    table.rule(difficulty=3, dice=1)
    table.attack("Morag", "Thug", dice="3 2 | 3 3")
    blow = table.one(events.Attacked)
    assert (blow.attack.successes, blow.defence.successes) == (1, 2)


def test_t2_a_ruling_for_one_combatant_lasts_until_it_is_lifted():
    table = duel({"team_sports": 3})
    table.rule("Morag", dice=-2)
    table.rule("Thug", dice=1)
    for _ in range(2):
        table.attack("Morag", "Thug", dice="1 1 | 1 1")
    table.rule("Morag", clear=True)
    table.attack("Morag", "Thug", dice="1 1 1 1 | 1 1")
    assert table.game.rulings(table.fight) == ["Thug: +1 die, on every roll"]
    table.rule(clear=True)
    assert table.game.rulings(table.fight) == []


def test_t2_a_ruling_for_one_roll_waits_for_that_kind_of_roll_and_is_then_spent():
    table = under_fire({"cdt": 2})
    table.rule("Morag", skill="cdt", rolls="attack", once=True)
    table.hold("Morag", dice="1 | 1")
    table.attack("Morag", "Thug", dice="1 1 1 | 1")
    assert table.one(events.Attacked).attack.skill == "CDT"
    table.attack("Morag", "Thug", dice="1 | 1")
    assert table.one(events.Attacked).attack.skill == "Team Sports"


def test_t2_dice_add_up_and_the_latest_difficulty_holds():
    table = duel()
    table.rule("Morag", difficulty=2, dice=2)
    table.rule(difficulty=6, dice=1)
    assert rolled(table, "cdt", ones(4)).difficulty == 6


@pytest.mark.parametrize("spent", [1, 2, 3])
def test_t3_each_point_of_willpower_adds_a_die(spent):
    table = school(Morag={})
    rolled(table, "cdt", ones(1 + spent), willpower=spent)
    assert table["Morag"].willpower == 10 - spent


@pytest.mark.parametrize(("has", "asks"), [(10, 4), (10, -1), (3, 3), (1, 1)])
def test_t3_more_than_three_points_or_her_last_is_refused(has, asks):
    table = duel()
    table.set("Morag", willpower=has)
    assert table.refused(table.attack, "Morag", "Thug", willpower=asks)
    assert table.refused(table.roll, "Morag", "cdt", willpower=asks)


def test_t3_nobody_has_more_than_ten():
    table = duel()
    assert "0 to 10" in table.refused(table.set, "Morag", willpower=11)
    assert "1 to 10" in table.refused(table.npc, "Ogre", willpower=11)
    table.step(lambda scene: gm_rulings.change_willpower(scene, scene.find("Morag"), 5))
    assert table["Morag"].willpower == 10


def test_t3_it_is_paid_at_the_roll_and_spends_what_is_left_by_then():
    table = duel(pace="book")
    table.attack("Morag", "Thug", willpower=3, intent=True)
    assert table["Morag"].willpower == 10
    table.set("Morag", willpower=2)
    table.attack("Morag", "Thug", dice="1 1 | 1")
    assert table["Morag"].willpower == 1


@pytest.mark.parametrize(
    ("skill", "ruling", "wound", "slaps", "willpower", "dice"),
    [
        (3, 1, "battered", 0, 0, 3),  # The GM's die comes before halving.
        (5, 2, "battered", 0, 0, 4),
        (5, 0, "battered", 2, 0, 1),  # Slaps come after halving.
        (0, 0, "none", 2, 2, 3),  # WP comes after raising to one.
        (3, 0, "battered", 0, 2, 4),  # WP is not halved.
        (1, -9, "battered", 1, 1, 2),
    ],
)
def test_t4_wounds_shrink_a_pool_in_the_stated_order(skill, ruling, wound, slaps, willpower, dice):
    table = duel({"cdt": skill})
    table.set("Morag", wound=wound, slaps=slaps)
    table.rule("Morag", dice=ruling, difficulty=5)
    test = rolled(table, "cdt", ones(dice), willpower=willpower)
    assert skill + 1 + sum(test.changes.values()) == dice


def test_t4_no_pool_passes_fifty_dice():
    table = duel()
    for _ in range(3):
        table.rule(dice=20)
    assert len(rolled(table, "cdt", ones(50), willpower=3).roll.faces) == 50


def test_t5_an_npc_has_three_willpower_unless_given_more():
    table = duel()
    table.npc("Ogre", willpower=7)
    assert (table["Thug"].willpower, table["Ogre"].willpower) == (3, 7)


def test_t5_anyone_at_no_willpower_is_down():
    table = duel({"weapon": "large"}, {"willpower": 1})
    table.attack("Morag", "Thug", dice="5 | 1 | 2")
    assert (table["Thug"].wound, table["Thug"].down, table.fight.winner) == ("battered", True, "Girls")
    assert table.one(events.Broken).who == "Thug"


def test_t5_a_girl_who_surrenders_is_down_until_the_scene_ends_or_she_joins_another_fight():
    for recover in (lambda table: table.pass_time("scene"), lambda table: (table.open(), table.join("Morag"))):
        table = duel()
        table.give("Morag", "surrender")
        table.pass_time("minutes")
        assert (table["Morag"].down, table.fight.winner) == (True, "Enemies")
        recover(table)
        assert not table["Morag"].down


@pytest.mark.parametrize(
    ("morale", "wound", "others", "flees"),
    [
        (True, "battered", 1, True),
        (True, "battered", 2, False),
        (True, "none", 1, False),
        (False, "battered", 1, False),
    ],
)
def test_t5_morale_sends_off_a_battered_npc_once_half_its_side_is_down(morale, wound, others, flees):
    table = duel(thug={"tactic": "grudge"}, house={"morale": morale})
    for name in ("Alf", "Bert")[:others]:
        table.npc(name, tactic="passive")
    table.set("Alf", wound="trashed")
    table.set("Thug", wound=wound)
    table.hold("Morag", dice="" if flees else "1 | 1")
    assert (table.combatant("Thug").gone, bool(table.told(events.NerveFailed))) == (flees, flees)


@pytest.mark.parametrize(("left", "rattled"), [(5, False), (4, True), (1, True)])
def test_t5_the_board_marks_a_girl_rattled_when_the_gm_has_charged_her_down_to_four(left, rattled):
    table = duel()
    table.step(lambda scene: gm_rulings.change_willpower(scene, scene.find("Morag"), left - 10))
    assert table.one(shared.Amended).changes == [f"charged {10 - left} WP, and has {left}"]
    assert ("rattled" in table.game.row(table["Morag"], None, secrets=False).marks) == rattled
