"""A table for any game, which runs each step as the referee does.

table = Table("trinians")
table.girl("Morag", team_sports=3)
table.npc("Thug", tactic="passive")
table.begin(order="Morag,Thug")
table.attack("Morag", "Thug", dice="5 1 1 1 | 1 | 2")
table.step(lambda scene: rounds.pause(scene))
"""

import random
from dataclasses import replace

import msgspec

from rules import downtime, orders, rolls, roster, rounds
from rules.dice import Roll
from rules.games import GAMES
from rules.options import given
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.scene import Scene
from rules.state import Order


class ScriptedDice:
    """Faces as in a script. Each `|` must fall between two rolls, so a pool of the wrong size is caught."""

    def __init__(self, script="", picks=()):
        self.groups = [faces for group in script.split("|") if (faces := [int(face) for face in group.split()])]
        self.picks = list(picks)
        self.rolls = []

    def roll(self, count):
        left = self.groups[0] if self.groups else []
        assert 0 < count <= len(left), f"Roll {len(self.rolls) + 1} wants {count} dice, and the script has {left}"
        self.rolls.append(Roll(left[:count], scripted=True))
        self.groups[:1] = [left[count:]] if left[count:] else []
        return self.rolls[-1]

    def pick(self, count):
        return self.picks.pop(0) % count if self.picks else 0

    def finish(self):
        assert not self.groups, f"Dice left over: {self.groups}"


class SeededDice:
    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.rolls = []

    def roll(self, count):
        assert count > 0
        self.rolls.append(Roll([self.random.randint(1, 6) for _ in range(count)], counter=len(self.rolls)))
        return self.rolls[-1]

    def pick(self, count):
        return self.random.randrange(count)

    def finish(self):
        pass


def stored(value, as_type=None):
    """The value as it comes back from the database."""
    back = msgspec.json.decode(msgspec.json.encode(value), type=as_type or type(value))
    assert back == value, f"Storing changed {value} into {back}"
    return back


class Table:
    """One channel of one campaign. Each step replaces the state, so look things up afresh after it."""

    def __init__(self, game="trinians", *, pace="brisk", house=None, fight=True, **fight_options):
        self.game = GAMES[game] if isinstance(game, str) else game
        self.ids = 0
        self.scene = Scene(self.game, ScriptedDice(), self.new_id, house_rules=dict(house or {}))
        self.log = []
        if fight:
            self.open(pace, **fight_options)

    def new_id(self):
        self.ids += 1
        return f"c{self.ids}"

    def step(self, change=lambda scene: None, dice="", *, picks=(), heard=True):
        """Apply `change(scene)` and play on. Returns the events. A deadline is not `heard`."""
        old = self.scene
        scene = replace(
            old,
            dice=ScriptedDice(dice, picks) if isinstance(dice, str) else dice,
            fight=old.fight and stored(old.fight),
            cast={key: stored(sheet) for key, sheet in old.cast.items()},
            lore=stored(old.lore),
            house_rules=dict(old.house_rules),
            events=[],
        )
        if heard and scene.has_live_fight:
            scene.fight.heard = True
        self.result = change(scene)
        rounds.advance(scene)
        scene.dice.finish()
        scene.fight = scene.fight and stored(scene.fight, self.game.fight_type)
        scene.events = [stored(event) for event in scene.events]
        self.scene = scene
        self.log += scene.events
        return scene.events

    def refused(self, command, *args, **options):
        """Call one of this table's methods, expect a refusal, and return its words."""
        try:
            command(*args, **options)
        except Refused as refusal:
            return refusal.message
        raise AssertionError("It was not refused")

    # Looking

    @property
    def fight(self):
        return self.scene.fight

    def __getitem__(self, name):
        """A sheet, as it is now."""
        return self.scene.find(name)

    def combatant(self, name):
        return next(c for c in self.fight.combatants if c.name == name)

    @property
    def order(self):
        return [c.name for c in self.fight.present]

    @property
    def asked(self):
        """Each open ask, as its kind and whom it is about."""
        return [(ask.kind, self.fight[ask.who].name if ask.who else None) for ask in self.fight.asks]

    def told(self, kind):
        """The latest step's events of this class."""
        return [event for event in self.scene.events if isinstance(event, kind)]

    def one(self, kind):
        (event,) = self.told(kind)
        return event

    # Commands. Options are spelled with underscores, and reach the game with hyphens.

    def open(self, pace="brisk", **options):
        def change(scene):
            scene.fight = self.game.fight_type(pace=pace)
            self.game.set_up(scene.fight, given(**options))

        return self.step(change)

    def character(self, name, *, player=None, join=True, side=None, dice="", **options):
        """Make a player's character, who joins the live fight if there is one."""

        def change(scene):
            sheet_id = scene.new_id()
            sheet = self.game.make(sheet_id, roster.free_name(scene, name), player or self.ids, given(**options))
            scene.cast[sheet_id] = sheet
            if join and scene.has_live_fight:
                roster.join(scene, sheet, side)

        return self.step(change, dice)

    girl = hero = character

    def join(self, name, side=None, dice=""):
        return self.step(lambda scene: roster.join(scene, scene.find(name), side), dice)

    def npc(self, name, *, count=1, tactic=None, side=None, dice="", **options):
        model = self.game.make("", name, None, given(**options))
        return self.step(lambda scene: roster.add_npcs(scene, model, count, tactic, side), dice)

    def begin(self, order=None, *, started_by=None, jump=False, surprised=None, dice="", picks=()):
        def change(scene):
            starter = scene.find_combatant(started_by) if started_by else None
            rounds.begin(scene, Opening(starter, jump, scene.find_combatants(surprised), scene.find_combatants(order)))

        return self.step(change, dice, picks=picks)

    def give(self, who, action, target=None, *, dice="", picks=(), **fields):
        """`fields` are those of an Order."""

        def change(scene):
            aim = scene.find_combatant(target).id if target else None
            orders.give(scene, scene.find_combatant(who), Order(action=action, target=aim, **fields))

        return self.step(change, dice, picks=picks)

    def attack(self, who, target, **more):
        return self.give(who, "attack", target, **more)

    def hold(self, who, **more):
        return self.give(who, "hold", **more)

    def answer(self, kind, choice="go", dice=""):
        """Press a button of the first open ask of this kind."""

        def change(scene):
            ask = next(ask for ask in scene.fight.asks if ask.kind == kind)
            assert choice in ask.choices, f"{choice} is not among {list(ask.choices)}"
            orders.answer(scene, ask, choice)

        return self.step(change, dice)

    def lapse(self, dice="", *, skipped=False):
        """Every open ask's deadline passes, or with `skipped` the GM skips them."""
        return self.step(lambda scene: orders.lapse(scene, scene.fight.asks, skipped=skipped), dice, heard=skipped)

    def set(self, name, dice="", **options):
        return self.step(lambda scene: self.game.correct(scene, scene.find(name), given(**options)), dice)

    def rule(self, name=None, **options):
        return self.step(lambda s: self.game.rule(s, s.find_combatant(name) if name else None, given(**options)))

    def hazard(self, name, dice="", **options):
        return self.step(lambda scene: self.game.hazard(scene, scene.find(name), given(**options)), dice)

    def roll(self, name, skill, dice="", **options):
        def change(scene):
            sheet = scene.find(name)
            scene.tell(rolls.roll(scene, sheet, rolls.find_skill(scene, skill, [sheet]), given(**options)))

        return self.step(change, dice)

    def heal(self, medic, patient, dice="", *, willpower=None, **options):
        """At once, as outside a fight."""

        def change(scene):
            order = Order(action="heal", target=scene.find(patient).id, willpower=willpower, options=given(**options))
            self.game.heal(scene, scene.find(medic), scene.find(patient), order)

        return self.step(change, dice)

    def remove(self, name, dice=""):
        return self.step(lambda scene: roster.remove(scene, scene.find_combatant(name)), dice)

    def end(self, winner=None):
        return self.step(lambda scene: roster.end(scene, roster.winner_named(scene, winner), by_gm=True))

    def pass_time(self, span, *, matron=False, dice=""):
        return self.step(lambda scene: downtime.pass_time(scene, span, matron=matron), dice)

    def change_fight(self, dice="", **fields):
        """Set plain fields of the fight, such as `pace` or `hold_rounds`."""
        return self.step(lambda scene: [setattr(scene.live, name, value) for name, value in fields.items()], dice)

    def stand(self, name, dice="", **fields):
        """Set fields of her standing orders."""
        return self.step(lambda s: [setattr(s.find(name).standing, key, value) for key, value in fields.items()], dice)

    def away(self, *names, dice=""):
        """From now on exactly these characters' players are absent."""
        return self.step(lambda s: setattr(s, "absent", frozenset(s.find(name).player for name in names)), dice)
