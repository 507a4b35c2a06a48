import msgspec
import pytest

from rules.sskiller import damage, events, mishaps
from tests.rules.sskiller.outings import EXCEPTIONAL, HIT, MISHAP, dice, do, glance, needed, outing, teach

# How many of the sixteen rolls give N, S, W, I, K and D.
RUNS = """673000 655000 555100 545110 454210 354310 344320 244420 235330 234430
134440 125440 034450 024550 014560 004570 002581 001591 000592 0003A3 000295""".split()  # noqa: SIM905


def test_k5_a_failure_misses_and_nobody_rolls_a_defence():
    table = outing()
    table.attack("Treebow", "Olg", dice=dice(12))
    assert table.one(events.Struck).injury is None


@pytest.mark.parametrize("row", range(21))
def test_k6_each_row_of_the_table_is_the_games(row):
    expected = "".join(letter * int(run, 16) for letter, run in zip("NSWIKD", RUNS[row], strict=True))
    assert "".join(damage.look_up(row, total) for total in range(3, 19)) == expected


@pytest.mark.parametrize(("check", "result"), [(HIT, "W"), (EXCEPTIONAL, "I")])
def test_k6_armour_lowers_the_row_unless_the_success_is_exceptional(check, result):
    table = outing(olg={"hide": 3})
    table.attack("Treebow", "Olg", dice=dice(check, 11))
    assert glance(table, "Olg")["damage"] == result


def test_k6_rows_stop_at_0_and_20():
    assert (damage.effective_row(2, 3), damage.effective_row(20, 0, bonus=1)) == (0, 20)
    assert damage.effective_row(12, 3, bonus=1, exceptional=True) == 12


@pytest.mark.parametrize(
    ("results", "level", "down", "dead"),
    [
        ("SS", "none", False, False),
        ("W", "W", False, False),
        ("WW", "I", True, False),
        ("WI", "I", True, False),
        ("II", "K", True, True),
        ("WWWW", "K", True, True),
        ("IK", "K", True, True),
        ("D", "D", True, True),
    ],
)
def test_k7_two_wounds_incapacitate_and_two_of_those_kill(results, level, down, dead):
    table = outing()
    for result in results:
        table.hazard("Olg", result=result)
    assert [glance(table, "Olg")[field] for field in ("damage", "down", "dead")] == [level, down, dead]


@pytest.mark.parametrize("turns", [1, 2])
def test_k7_stuns_do_not_add_up_and_last_to_the_end_of_the_next_turn(turns):
    table = outing(house={"stun-turns": turns})
    table.hazard("Olg", result="S")
    table.hazard("Olg", result="S")
    assert [needed(table) for _ in range(3)] == [22] * turns + [11] * (3 - turns)


def test_k7_a_stunned_turn_is_lost_and_holds_nobody_up_at_brisk_pace():
    table = outing(friend=True, order="Fern,Treebow")
    table.give("Treebow", "other", text="A cartwheel.")
    table.hazard("Treebow", result="S")
    table.hold("Fern")
    assert table.one(events.Reeled).who == "Treebow"
    assert table.asked == [("order", "Fern"), ("order", "Treebow")]


def test_k7_at_book_pace_the_stunned_are_asked_and_flee_at_half_speed():
    table = outing(pace="book")
    table.hazard("Treebow", result="S")
    assert table.asked == [("order", "Treebow")]
    table.give("Treebow", "flee")
    assert table.combatant("Treebow").position == -15
    assert not glance(table, "Treebow")["stunned"]


def test_k7_a_stun_taken_in_her_own_turn_lasts_through_the_next():
    table = outing(pace="book")
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "6", HIT, 3))
    assert glance(table, "Treebow")["stunned"]
    table.attack("Treebow", "Olg")
    assert table.told(events.Reeled) and not glance(table, "Treebow")["stunned"]


@pytest.mark.parametrize(("stacks", "row"), [(False, 9), (True, 7)])
def test_k8_the_best_armour_counts_unless_hide_stacks(stacks, row):
    table = outing(olg={"armour": "chain", "hide": 3}, house={"hide-stacks": stacks})
    table.attack("Treebow", "Olg", dice=dice(HIT, 3))
    assert table.one(events.Struck).secret["row"] == row


@pytest.mark.parametrize(("skill", "armour"), [(4, 1), (9, 1), (10, 2), (19, 3), (30, 4)])
def test_k14_the_armour_skill_is_one_more_armour_with_no_roll(skill, armour):
    table = outing(hero={"armour": "leather"})
    teach(table, "Treebow", "armour", skill)
    table.hazard("Treebow", dice(3), row=5)
    assert table.one(events.Imperilled).injury.armour == armour


@pytest.mark.parametrize("face", "123")
def test_k9_a_stuck_weapon_takes_the_next_turn_to_free(face):
    table = outing(friend=True)
    table.attack("Treebow", "Olg", dice=dice(MISHAP, face))
    table.hold("Fern")
    assert table.one(events.Unstuck).who == "Treebow"
    table.hold("Fern")
    assert needed(table) == 11


@pytest.mark.parametrize("face", "45")
def test_k9_a_weapon_flies_at_the_next_ally_at_the_same_skill(face):
    table = outing(friend=True)
    table.rule("Treebow", modifier=2, once=True)
    table.attack("Treebow", "Olg", dice=dice(MISHAP, face, 13, 6, 10))
    stray = table.told(events.Struck)[1]
    assert (stray.target, stray.check.needed, glance(table, "Fern")["torso"]) == ("Fern", 13, "W")


def test_k9_with_no_ally_the_weapon_sticks():
    table = outing(pace="book")
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "4"))
    assert table.one(events.Mishapped).mishap == "stuck"


def test_k9_an_attack_on_oneself_causes_no_further_mishap():
    table = outing()
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "6", MISHAP))
    assert [struck.target for struck in table.told(events.Struck)] == ["Olg", "Treebow"]


def test_k9_the_gm_may_replace_a_mishap_even_one_that_cost_a_life():
    table = outing(friend=True)
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "6", HIT, 18, 3))
    assert (table["Treebow"].lives, table.combatant("Treebow").gone) == (5, True)
    table.step(lambda scene: mishaps.choose(scene, "stuck"))
    treebow = table.combatant("Treebow")
    assert (treebow.sheet.lives, treebow.gone, treebow.stuck) == (6, False, True)


def test_k9_a_mishap_is_not_replaced_once_more_has_happened_to_its_victim():
    table = outing(friend=True)
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "4", HIT, 6, 10))
    table.hazard("Fern", result="W", location="head")
    assert "/gm undo" in table.refused(table.step, lambda scene: mishaps.choose(scene, "nothing"))


def test_k9_the_gm_may_choose_the_next_mishap_and_no_die_is_rolled():
    table = outing()
    table.step(lambda scene: mishaps.choose(scene, "nothing", coming=True))
    table.attack("Treebow", "Olg", dice=MISHAP)
    assert table.one(events.Mishapped).mishap == "nothing"


@pytest.mark.parametrize(("choice", "mishap"), [("nothing", "nothing"), (None, "stuck")])
def test_k9_a_gm_who_asks_to_be_asked_has_until_the_deadline(choice, mishap):
    table = outing(friend=True, house={"mishaps": "ask"})
    table.hold("Fern")
    table.attack("Treebow", "Olg", dice=dice(MISHAP, "2"))
    assert table.asked == [("mishap", "Treebow")]
    table.answer("mishap", choice) if choice else table.lapse()
    assert table.one(events.Mishapped).mishap == mishap


def test_an_npcs_numbers_are_only_in_the_secret_part_of_an_event():
    table = outing(olg={"skill": 37, "row": 19, "tactic": "manual"}, order="Olg")
    do(table, "Olg", "attack", "Treebow", dice(HIT, 3, 8))
    struck = table.one(events.Struck)
    public = msgspec.json.encode(msgspec.structs.replace(struck, secret={})).decode()
    assert "37" not in public and "19" not in public
    assert (struck.secret["skill"], struck.secret["weapon row"]) == (37, 19)


def test_everyone_can_narrow_down_an_npcs_numbers_from_its_rolls():
    table = outing(olg={"hide": 3, "tactic": "manual"}, order="Olg")
    table.attack("Olg", "Treebow", dice=dice(9, 5))
    table.attack("Treebow", "Olg", dice=dice(HIT, 3))
    table.attack("Olg", "Treebow", dice=dice(12))
    assert table.combatant("Olg").seen == {"skill": (9, 11), "row": (0, 6), "armour": (1, 20)}
