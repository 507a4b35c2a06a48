"""Whatever has happened, a player's odds give nothing away, and anyone's are well formed and change nothing."""

import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.features.odds.odds_report import report
from bot.voice import markup
from rules import chances
from rules.games import GAMES
from rules.odds_types import Question
from rules.refusal import Refused
from rules.sskiller import state as sskiller
from rules.state import Order, Standing
from rules.trinians import kit
from rules.trinians import state as trinians
from tests.rules.parties import party
from tests.rules.test_properties import SEEDS, played

pytestmark = pytest.mark.slow

OPTIONS = {
    "trinians": [{"their-dice": 3}, {"weapon": "unarmed"}, {"weapon": "magic"}, {"method": "magic"}, {"skill": "cdt"}],
    "sskiller": [
        *({"spell": spell} for spell in ("Stun Bolt", "Cure Wound", "Protection", "Novelty")),
        *({"their-armour": 2}, {"their-skill": 12}, {"subdue": True}, {"move": 25}, {"weapon": "fists"}),
    ],
}


def redo_girl(girl, luck):
    girl.defence, girl.defence_willpower = luck.choice(["parry", "dodge", "ask", None]), luck.randint(0, 3)
    if girl.is_npc:
        girl.skills = {skill: luck.randint(0, 10) for skill in kit.SKILLS}
        girl.weapons = [trinians.Weapon("thing", kind) for kind in luck.sample(list(kit.KINDS), luck.randint(0, 1))]
        girl.energy, girl.bandages, girl.full_willpower = luck.randint(0, 2), luck.random() < 0.5, 10
        # That its will is broken is on the board, unless it is out cold.
        girl.willpower = luck.randint(0, 3) if girl.out else girl.willpower and luck.randint(1, 10)


def redo_creature(creature, luck):
    if not creature.is_npc:
        return
    creature.weapons = [sskiller.Weapon("thing", luck.randint(1, 20), luck.randint(0, 20), "any", luck.random() < 0.5)]
    creature.armour, creature.hide, creature.magic, creature.sips = (luck.randint(0, 4) for _ in range(4))
    creature.hero_skills = {name: 15 for name in ("Armour", "Running", "Sword Skill") if luck.random() < 0.5}
    creature.made_of, creature.species = luck.choice(["flesh", "wood", "stone"]), luck.choice(["", "troll"])
    creature.left_handed = luck.random() < 0.5
    creature.hero = creature.unmasked or luck.random() < 0.5
    creature.lives = luck.randint(0, 2) * creature.hero


def with_other_secrets(scene, player, luck):
    other = chances.trial(scene)
    for combatant in other.fight.combatants:
        if combatant.sheet.player != player:
            {"trinians": redo_girl, "sskiller": redo_creature}[scene.game.key](combatant.sheet, luck)
            aim = luck.choice(other.fight.combatants).id
            combatant.order = luck.choice([None, Order(action="attack", target=aim, weapon="unarmed", willpower=1)])
            combatant.sheet.standing = Standing(guard_willpower=luck.randint(0, 3), keep=combatant.order)
    return other


def answer(scene, question):
    try:
        return scene.game.odds(scene, msgspec.convert(msgspec.to_builtins(question), Question))
    except Refused as refused:
        return refused.message


def questions(scene, luck, *, gm):
    everyone = scene.everyone()
    askers = [sheet for sheet in everyone if gm or not sheet.is_npc]
    for _ in range(3 * bool(askers)):
        other = luck.choice([None, *(sheet.id for sheet in everyone)])
        matter = luck.choice([None, None, "attack", "attack", "defence", "defence", "heal", "roll"])
        options = luck.choice(OPTIONS[scene.game.key]) if luck.random() < 0.4 else {}
        yield Question(luck.choice(askers).id, other, matter, options, gm)


def any_game(test):
    sequences = given(seed=SEEDS, steps=st.lists(SEEDS, min_size=20, max_size=40, unique=True))
    return pytest.mark.parametrize("key", GAMES)(settings(max_examples=settings().max_examples // 2)(sequences(test)))


@any_game
def test_a_players_odds_never_vary_with_anyones_secrets(key, seed, steps):
    luck = random.Random(seed)
    for table in played(key, seed, steps):
        for question in questions(table.scene, luck, gm=False):
            other = with_other_secrets(table.scene, table.scene.sheet(question.who).player, luck)
            assert answer(other, question) == answer(table.scene, question)


def test_the_gms_odds_do_vary_with_them():
    table = party()
    question = Question(table["Morag"].id, secrets=True)
    others = [with_other_secrets(table.scene, table["Morag"].player, random.Random(seed)) for seed in range(5)]
    assert all(answer(other, question) != answer(table.scene, question) for other in others)


@any_game
def test_any_odds_change_nothing_and_fit_a_phone_and_one_message(key, seed, steps):
    luck = random.Random(seed)
    for table in played(key, seed, steps):
        scene = table.scene
        before = msgspec.json.encode([scene.fight, scene.cast, scene.lore, scene.events, scene.dice.rolls])
        for question in questions(scene, luck, gm=luck.random() < 0.5):
            if isinstance(odds := answer(scene, question), str):
                continue
            text = report(odds)
            assert markup.length(text) <= markup.ROOM
            assert max(len(line) for block in text.split("```")[1::2] for line in block.splitlines()) <= 35
            for chart in odds.charts:
                assert all(0 <= chance <= 1 for row in chart.rows.values() for chance in row.values())
        assert msgspec.json.encode([scene.fight, scene.cast, scene.lore, scene.events, scene.dice.rolls]) == before
