"""Any sequence of commands, in any game, leaves a valid state and a fight that can go on.

Each game has a `tests/rules/<key>/moves.py`. There `luck` is a `random.Random`, and any function may raise Refused:

    RULES                       every rule number, such as "T1"; the game's test_manual.py checks its page against them
    sheet(luck, npc)            options for `game.make`
    fight(luck)                 options for `game.set_up`
    order(scene, luck, actor)   an Order, legal or not
    MOVES                       its own commands, each `move(scene, luck)`; list one twice to have it more often
    check(scene)                asserts whatever must always hold in that game

For a longer search: EXAMPLES=5000 pytest tests/rules/test_properties.py
"""

import copy
import os
import random
from contextlib import suppress
from importlib import import_module

import msgspec
import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from rules import downtime, limits, orders, rounds
from rules.board import board_of
from rules.dice import Roll
from rules.games import GAMES
from rules.names import fold
from rules.refusal import Refused
from rules.ruleset import Opening
from tests.rules import moves as shared
from tests.support.rules_table import SeededDice, Table

pytestmark = pytest.mark.slow

SEEDS = st.integers(0, 2**32)
SEEDED = settings(
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def own_moves(key):
    return import_module(f"tests.rules.{key}.moves")


def rolls_in(thing):
    if isinstance(thing, Roll):
        yield thing
    elif isinstance(thing, msgspec.Struct):
        yield from rolls_in(msgspec.structs.astuple(thing))
    elif isinstance(thing, dict):
        yield from rolls_in(list(thing.values()))
    elif isinstance(thing, list | tuple):
        for part in thing:
            yield from rolls_in(part)


def run(table, change, seed=0, *, heard=True):
    dice = SeededDice(seed)
    told = list(rolls_in(table.step(change, dice, heard=heard)))
    assert [roll for roll in dice.rolls if roll not in told] == [], "A roll is in no event"
    assert all(len(roll.faces) <= limits.DICE for roll in dice.rolls)
    check_names_and_views(table.scene)
    if table.scene.has_live_fight:
        check_fight(table.scene)
    elif table.fight:
        assert table.fight.asks == [] and not table.fight.paused
    own_moves(table.game.key).check(table.scene)


def check_names_and_views(scene):
    everyone = scene.everyone()
    assert len({fold(sheet.name) for sheet in everyone}) == len(everyone)
    for sheet in everyone:
        assert scene.game.describe(sheet) and downtime.condition(scene, sheet)
        assert 0 <= scene.game.severity(sheet) <= 3
        assert (need := scene.game.need(scene, sheet)) is None or need.need


def check_fight(scene):
    fight = scene.fight
    assert len({c.id for c in fight.combatants}) == len(fight.combatants)
    assert len(board_of(scene.game, fight).rows) == len(fight.present) <= limits.COMBATANTS
    assert all(scene.game.rulings(fight))
    if fight.under_way:
        assert len({c.side for c in fight.combatants if scene.is_up(c)}) > 1
        assert fight.asks or fight.paused, "The fight waits for nothing"
    for c in fight.combatants:
        assert len(set(c.effects)) == len(c.effects)
        assert all(c.gone if effect == "routed" else scene.is_up(c) for effect in c.effects)
        if "loses-turn" in c.effects:
            assert not any(ask.who == c.id and ask.kind in ("order", "act", "stunt") for ask in fight.asks)
    keys = [ask.key for ask in fight.asks]
    assert len(set(keys)) == len(keys) and not any(":" in key for key in keys)
    for ask in fight.asks:
        assert ask.choices or ask.kind == "order"
        if ask.who and not ask.gm:
            asked = fight[ask.who]
            assert not (asked.removed or asked.sheet.is_npc or scene.is_absent(asked))
    assert all(orders.in_words(scene, c.order) for c in fight.present if c.order)


def played(key, seed, steps):
    """The table after each command that was not refused."""
    own, luck = own_moves(key), random.Random(seed)
    house = {name: shared.house_value(rule, luck) for name, rule in GAMES[key].house_rules.items()}
    table = Table(key, pace=luck.choice(["brisk", "book"]), house=house, **own.fight(luck))
    commands = [(shared.add_character, luck.random()) for _ in range(luck.randint(1, 4))]
    commands += [(shared.add_npcs, luck.random()) for _ in range(luck.randint(1, 2))]
    commands += [(lambda scene, luck, own: rounds.begin(scene, Opening()), 0)] * (luck.random() < 0.7)
    menu = [*shared.MOVES, *map(shared.from_game, own.MOVES)]
    commands += [(random.Random(f"{seed} {step}").choice(menu), f"{step} {seed}") for step in steps]
    for move, chance in commands:
        with suppress(Refused):
            run(
                table,
                lambda scene, move=move, chance=chance: move(scene, random.Random(chance), own),
                f"dice {chance}",
                heard=move is not shared.let_lapse,
            )
            note(f"{move.__name__}: {[type(event).__name__ for event in table.scene.events]} {table.asked}")
            yield table


def fork(table):
    other = copy.copy(table)
    other.log = []
    return other


def any_game(test):
    sequences = given(seed=SEEDS, steps=st.lists(SEEDS, min_size=30, max_size=90, unique=True))
    return pytest.mark.parametrize("key", GAMES)(SEEDED(sequences(test)))


@any_game
def test_any_commands_keep_the_state_valid_and_leave_nothing_undone(key, seed, steps):
    for table in played(key, seed, steps):
        again = fork(table)
        assert again.step(heard=False) == []
        assert again.fight == table.fight


@any_game
def test_every_ask_is_settled_by_each_of_its_choices_and_by_its_deadline(key, seed, steps):
    seen = set()
    for table in played(key, seed, steps):
        for ask in [ask for ask in table.fight.asks if ask.key not in seen]:
            seen.add(ask.key)
            replies = [
                lambda scene, ask=ask, choice=choice: orders.answer(scene, ask, choice) for choice in ask.choices
            ]
            for reply in [*replies, lambda scene, ask=ask: orders.lapse(scene, [ask])]:
                run(other := fork(table), reply, seed)
                assert ask.key not in [left.key for left in other.fight.asks]


@any_game
def test_a_fight_that_everyone_walks_away_from_pauses_or_ends(key, seed, steps):
    running = [fork(table) for table in played(key, seed, steps) if table.fight.under_way and not table.fight.paused]
    for table in running[-1:]:
        last_round = table.fight.round + rounds.IDLE_ROUNDS + 1
        for lapses in range(1000):
            run(table, lambda scene: orders.lapse(scene, scene.fight.asks), seed + lapses, heard=False)
            assert table.fight.round <= last_round
            if table.fight.paused or table.fight.phase == "over":
                return
        pytest.fail("The fight goes round in circles")
