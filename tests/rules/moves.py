"""The commands that every game has, given at random. `own` is the game's moves.py: see test_properties.py."""

from functools import wraps
from typing import get_args

from rules import downtime, orders, roster, rounds, stunts
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.state import SPANS, Effect, Judgement, Order, Tactic, Verdict

NAMES = ["Morag", "morag", "Enid", "Hattie", "Dot", "Zoë", "O'Hara", "Thug", "Thug 2", "Bursar", "Bull", "Vicar"]


def one_of(luck, things):
    if not things:
        raise Refused("There is nothing to choose from.")
    return luck.choice(list(things))


def some_of(luck, **choices):
    """A few options, each with one of its values."""
    names = luck.sample(list(choices), min(len(choices), luck.choice([1, 1, 1, 2, 3])))
    return {name.replace("_", "-"): luck.choice(choices[name]) for name in names}


def anyone(scene, luck):
    return one_of(luck, scene.everyone())


def combatant(scene, luck):
    return one_of(luck, scene.live.present)


def house_value(rule, luck):
    if isinstance(rule.default, bool):
        return luck.random() < 0.5
    return luck.choice(rule.words) if rule.words else luck.randint(rule.low, rule.high)


def from_game(move):
    return wraps(move)(lambda scene, luck, own: move(scene, luck))


def _side(luck):
    return luck.choice([None] * 8 + ["Girls", "Enemies", "Livestock"])


def add_character(scene, luck, own):
    name = roster.free_name(scene, luck.choice(NAMES))
    sheet = scene.game.make(scene.new_id(), name, luck.randint(1, 4), own.sheet(luck, False))
    scene.cast[sheet.id] = sheet
    if scene.has_live_fight:
        roster.join(scene, sheet, _side(luck))


def add_npcs(scene, luck, own):
    model = scene.game.make("", luck.choice(NAMES), None, own.sheet(luck, True))
    tactic = luck.choice([None, "manual", *get_args(Tactic)])
    roster.add_npcs(scene, model, luck.randint(1, 3), tactic, _side(luck), renumber=luck.random() < 0.8)


def join(scene, luck, own):
    roster.join(scene, scene.sheet(one_of(luck, scene.cast)), _side(luck))


def remove(scene, luck, own):
    roster.remove(scene, combatant(scene, luck))


def start_again(scene, luck, own):
    if scene.has_live_fight:
        raise Refused("There is a fight here already.")
    scene.fight = scene.game.fight_type(pace=luck.choice(["brisk", "book"]))
    scene.game.set_up(scene.fight, own.fight(luck))
    for sheet in scene.cast.values():
        if not scene.game.is_down(sheet):
            roster.join(scene, sheet)
    add_npcs(scene, luck, own)


def begin(scene, luck, own):
    present = scene.live.present
    surprised, order = ([c for c in luck.sample(present, len(present)) if luck.random() < 0.15] for _ in range(2))
    rounds.begin(scene, Opening(luck.choice([None, *present]), luck.random() < 0.3, surprised, order))


def end(scene, luck, own):
    roster.end(scene, luck.choice([None, combatant(scene, luck).side]), by_gm=True)
    downtime.call_sick_list(scene)


def give_order(scene, luck, own):
    actor = combatant(scene, luck)
    orders.give(scene, actor, own.order(scene, luck, actor))


def reply(scene, luck, own):
    ask = one_of(luck, scene.live.asks)
    if ask.kind == "order" or (ask.kind == "act" and luck.random() < 0.5):
        orders.give(scene, scene.live[ask.who], own.order(scene, luck, scene.live[ask.who]))
    else:
        orders.answer(scene, ask, one_of(luck, ask.choices))


def let_lapse(scene, luck, own):
    overdue = [ask for ask in scene.live.asks if not scene.live.paused and luck.random() < 0.7]
    orders.lapse(scene, overdue, skipped=luck.random() < 0.2)


def hang_back(scene, luck, own):
    orders.hang_back(scene, combatant(scene, luck))


def judge(scene, luck, own):
    orders.judge(scene, combatant(scene, luck), luck.choice(get_args(Judgement)), {})


def pull_a_stunt(scene, luck, own):
    """One that is waiting, or a new one, gets a verdict with an effect."""
    waiting = [scene.live[ask.who] for ask in scene.live.asks if ask.kind == "stunt"]
    actor = luck.choice(waiting) if waiting else combatant(scene, luck)
    if not waiting:
        target = luck.choice([None, *scene.foes(actor), combatant(scene, luck)])
        orders.give(scene, actor, Order(action="other", target=target and target.id, text="Catch!"))
    verdict = Verdict(
        judgement=luck.choice(["works", "works", "roll", "surprise"]),
        effect=luck.choice(get_args(Effect)),
        who=list({combatant(scene, luck).id: None for _ in range(luck.choice([0, 1, 1, 3]))}),
        text=luck.choice(["", "", "Crash."]),
    )
    stunts.judge(scene, actor, verdict)


def pause(scene, luck, own):
    rounds.pause(scene)


def resume(scene, luck, own):
    rounds.resume(scene)


def change_pace(scene, luck, own):
    scene.live.pace = luck.choice(["brisk", "book"])
    scene.live.hold_rounds = luck.random() < 0.3
    scene.game.set_up(scene.live, own.fight(luck))


def change_tactic(scene, luck, own):
    actor = combatant(scene, luck)
    actor.tactic = luck.choice(get_args(Tactic)) if actor.sheet.is_npc else luck.choice([None, "grudge"])


def go_away(scene, luck, own):
    scene.absent = frozenset(player for player in range(1, 5) if luck.random() < 0.3)


def leave_standing_orders(scene, luck, own):
    standing = combatant(scene, luck).sheet.standing
    attack = Order(action="attack", target=combatant(scene, luck).id)
    standing.keep = luck.choice([None, attack])
    standing.fallback = luck.choice([None, attack, Order(action="attack"), Order(action="flee")])
    standing.flee_when_hurt, standing.guard_when_hurt = luck.random() < 0.3, luck.random() < 0.5
    standing.guard_willpower = luck.randint(0, 3)


def surprise(scene, luck, own):
    scene.game.surprise(scene, one_of(luck, scene.begun.present))


def pass_time(scene, luck, own):
    downtime.pass_time(scene, luck.choice(SPANS), matron=luck.random() < 0.3)


MOVES = [
    *[reply] * 20,
    *[give_order, pull_a_stunt] * 6,
    *[let_lapse, begin, resume, start_again] * 3,
    *[hang_back, leave_standing_orders, change_pace, join] * 2,
    *[add_character, add_npcs, remove, end, judge, pause, change_tactic, go_away, surprise, pass_time],
]
