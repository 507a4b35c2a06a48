from rules import events as shared
from rules.sskiller import events
from tests.rules.sskiller.outings import HIT, MISS, dice, do, edit, glance, needed, outing

SEATS = [3, 0, 1, 0]  # Ulg, Treebow, Olg, Fern


def test_k3_the_rest_follow_round_the_table_from_whoever_starts():
    table = outing(friend=True, begin=False)
    table.begin(started_by="Treebow", picks=SEATS)
    assert table.order == ["Treebow", "Olg", "Fern", "Ulg"]
    assert table.fight.phase == "resolve"


def test_k3_an_action_called_before_the_fight_begins_reserves_first_place():
    table = outing(friend=True, begin=False)
    assert table.attack("Fern", "Olg") == []
    table.hold("Treebow")
    table.begin(picks=SEATS, dice=MISS)
    assert table.order == ["Fern", "Ulg", "Treebow", "Olg"]
    assert table.one(shared.Began).started_by == "Fern"


def test_k3_with_no_caller_the_enemy_started_it_and_goes_first():
    table = outing(friend=True, begin=False)
    table.begin(picks=[0, 1, 0, 0])
    assert table.order == ["Olg", "Fern", "Ulg", "Treebow"]


def test_k3_the_gm_may_order_the_rest_as_she_likes():
    table = outing(friend=True, begin=False)
    table.hold("Fern")
    table.begin("Olg,Treebow")
    assert table.order == ["Fern", "Olg", "Treebow", "Ulg"]


def test_k3_an_intent_needs_no_second_word_at_book_pace():
    table = outing(pace="book")
    table.attack("Treebow", "Olg", intent=True, dice=MISS)
    assert table.fight.round == 2


def test_k4_watching_takes_the_turn():
    table = outing()
    do(table, "Treebow", "watch", "Olg")
    assert table.one(events.Watched).target == "Olg"
    assert table.fight.round == 2


def test_k4_an_order_against_the_fallen_is_allowed_but_not_against_the_dead():
    table = outing()
    table.set("Olg", damage="I")
    table.attack("Treebow", "Olg", dice=dice(16, 10))
    assert glance(table, "Olg")["dead"]
    assert "dead" in table.refused(table.attack, "Treebow", "Olg")


def test_k4_an_order_whose_target_falls_later_is_turned_on_another():
    table = outing(friend=True)
    edit(table, "Fern", magic=10)
    do(table, "Fern", "cast", "Olg", spell="Stun Bolt")
    table.attack("Treebow", "Olg", dice=dice(HIT, 10, MISS))
    assert table.one(events.PowerUsed).target == table.one(shared.Redirected).now == "Ulg"


def test_k4_the_fight_ends_the_moment_one_side_is_left():
    table = outing()
    table.give("Ulg", "surrender")
    table.hold("Treebow")
    table.attack("Treebow", "Olg", dice=dice(HIT, 10))
    assert table.one(shared.Ended).winner == "Heroes"


def test_k17_the_surprised_count_as_stunned_until_the_round_ends():
    table = outing(olg={"tactic": "grudge"}, begin=False)
    table.begin("Olg,Treebow", surprised="Olg")
    assert table.one(events.Reeled).surprised
    assert glance(table, "Olg")["stunned"]
    table.attack("Treebow", "Olg", dice=dice(MISS, MISS))
    assert [struck.check.needed for struck in table.told(events.Struck)] == [22, None]
    assert not glance(table, "Olg")["stunned"]


def test_k17_surprise_that_comes_after_her_turn_costs_her_no_later_one():
    table = outing(friend=True)
    table.hold("Treebow")
    table.set("Treebow", surprised=True)
    table.hold("Fern")
    assert needed(table) == 11


def test_k7_after_a_round_lost_to_stuns_the_gm_is_asked_for_her_npc_and_nobody_to_carry_on():
    table = outing(olg={"tactic": "manual"}, begin=False)
    table.npc("Elg", skill=10, row=6)
    table.begin("Treebow,Olg")
    table.hold("Treebow")
    table.attack("Treebow", "Olg")
    table.hold("Olg", dice=dice(MISS, HIT, 3, HIT, 6))
    assert (table.fight.round, table.asked) == (3, [("order", "Olg")])
