"""What a game must provide. The round itself, and all that is about waiting, is shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from rules import rolls
from rules.columns import Layout
from rules.events import Need
from rules.forms import SheetForm
from rules.house import HouseRule
from rules.odds_types import Odds, Question
from rules.options import Options, Value, only
from rules.scene import Scene
from rules.state import Ask, Combatant, Effect, Fight, Order, Sheet, Span
from rules.view import Row

S = TypeVar("S", bound=Sheet)
C = TypeVar("C", bound=Combatant)


@dataclass
class Opening:
    """How the GM says that the fight begins."""

    started_by: Combatant | None = None
    jump: bool = False
    surprised: list[Combatant] = field(default_factory=list)
    order: list[Combatant] = field(default_factory=list)


class RuleSet(ABC, Generic[S, C]):
    key: str
    title: str
    # Whether a round has a declaring step. Without one, an order may also be called before the fight begins.
    declares: bool
    # Whether the enemy can get the jump, in `Opening`.
    has_jump = True
    player_side: str
    npc_side: str
    sheet_type: type[S]
    combatant_type: type[C]
    fight_type: type[Fight[Any]]
    house_rules: Mapping[str, HouseRule]
    # The commands that make a character and an NPC, for advice.
    create_command: str
    npc_command: str
    # Advice for each command that belongs to another game, by the command's first word.
    instead: Mapping[str, str]
    # The ways to heal, as labels by the value of `/heal method`.
    heal_methods: Mapping[str, str]
    # The form that makes a character or an NPC.
    form: SheetForm
    # The options of `make` for each ready-made character and enemy, by name.
    ready_characters: Mapping[str, Options]
    ready_enemies: Mapping[str, Options]
    # How a character can come out of a fight, from the best to the worst.
    fates: Sequence[str]
    # Its columns in /character import and export.
    layout: Layout[S]
    # Its part in /roll and /gm call.
    rolling: rolls.Rolling[S]
    # What a stunt can do, each with its meaning in a phrase. These two need nothing of the game.
    stunt_effects: Mapping[Effect, str] = {"loses-turn": "misses the next turn", "routed": "gives up or runs, at once"}

    # Sheets

    @abstractmethod
    def make(self, sheet_id: str, name: str, player: int | None, options: Options) -> S: ...

    @abstractmethod
    def edit(self, sheet: S, options: Options) -> list[str]:
        """Change skills and kit. Returns a phrase for each change, which is posted unless she is an NPC."""

    @abstractmethod
    def renewed(self, sheet: S) -> S:
        """A copy of an NPC with its wounds and conditions cleared, to keep as a template."""

    @abstractmethod
    def describe(self, sheet: S) -> dict[str, str]:
        """The whole sheet, as plain text by heading. The first two parts serve as its summary."""

    def habits(self, sheet: S) -> list[str]:
        """The game's own standing orders, which only her player and the GM may read."""
        return []

    def keep_habits(self, earlier: S, now: S) -> None:
        """On a rewind, copy into the `earlier` sheet any of the game's own standing orders that she has changed."""

    @abstractmethod
    def is_down(self, sheet: S) -> bool: ...

    @abstractmethod
    def severity(self, sheet: S) -> int:
        """0 unhurt, 1 lightly hurt, 2 badly hurt, 3 all but out of it."""

    def frailty(self, sheet: S) -> tuple[int, ...]:
        """A sort key for how hurt she is. The `weakest` tactic attacks the foe with the greatest."""
        return (self.severity(sheet),)

    @abstractmethod
    def row(self, sheet: S, combatant: C | None, *, secrets: bool) -> Row:
        """Without `secrets`, only what every player may know."""

    @abstractmethod
    def glance(self, sheet: S, combatant: C | None) -> dict[str, Value]:
        """Her fields in the script runner's JSON, except `gone`, which the runner adds."""

    @abstractmethod
    def suggest(self, scene: Scene, sheet: S | None, option: str) -> Sequence[str]:
        """What autocomplete offers for an option such as `weapon` or `skill`."""

    def ready_orders(self, scene: Scene, actor: C) -> list[Order]:
        """The game's own orders that she could pick from a menu, the likeliest first. They are not yet checked."""
        return []

    def spare_willpower(self, sheet: S) -> int | None:
        """How much Willpower she could spend on one roll, or None in a game without it."""
        return None

    def useful_willpower(self, scene: Scene, actor: C, attack: Order) -> int:
        """How much of it would add dice to this attack."""
        return 0

    # Chances

    @abstractmethod
    def odds(self, scene: Scene, question: Question) -> Odds:
        """Answer `/odds`. It changes nothing, and rolls none of the scene's dice."""

    @abstractmethod
    def fate(self, before: S, after: S) -> str:
        """One of `fates`, from her sheet before and after a fight."""

    def economise(self, sheet: S) -> None:
        """Before a rehearsal, cancel any spending that she has planned outside her standing orders."""

    # A fight

    def set_up(self, fight: Fight[Any], options: Options) -> None:
        """Take the game's own options of `/fight start` and `/gm pace`."""
        only(options, (), self.title)

    def enlist(self, scene: Scene, combatant: C) -> None:
        """Called as she joins a fight, before she is added to its combatants."""

    @abstractmethod
    def begin(self, scene: Scene, opening: Opening, /) -> None:
        """Put the combatants in order of play, and tell `Began`."""

    @abstractmethod
    def prepare(self, scene: Scene, actor: C, order: Order) -> None:
        """Refuse an order that she cannot give, and settle what was typed, such as the weapon's name."""

    @abstractmethod
    def obstacle(self, scene: Scene, actor: C, target: C, order: Order) -> str | None:
        """Why this attack cannot be made, as a sentence. The target is not gone."""

    @abstractmethod
    def intent(self, order: Order, target: str | None) -> str | None:
        """The game's own words for an order, such as "attack Thug with the spanner", or None for the usual."""

    def loses_turn(self, scene: Scene, actor: C) -> bool:
        """Whether she must miss her turn. If so she is not asked at brisk pace, but `act` is still called."""
        return False

    def lies_in_wait(self, actor: C) -> bool:
        """Whether she has begun something that an order to hold would keep up."""
        return False

    def caution(self, scene: Scene, actor: C) -> str | None:
        """Why her next order may come to nothing, as a sentence for her player."""
        return None

    def instinct(self, scene: Scene, actor: C) -> Order | None:
        """An order that overrides an NPC's tactic."""
        return None

    def declare(self, scene: Scene, actor: C, order: Order) -> None:
        """Called when her order becomes public."""

    @abstractmethod
    def act(self, scene: Scene, actor: C, order: Order) -> None:
        """Take her turn. An attack has a target with no obstacle; a stunt has its verdict."""

    def end_turn(self, scene: Scene, actor: C) -> None:
        """Called after her turn, even if she was down or could not act."""

    def proceed(self, scene: Scene) -> None:
        """Finish whatever was left open and can now go on. Called before every step, in set-up too."""

    def asks(self, scene: Scene) -> list[Ask]:
        """The game's own open questions. No turn is taken while `is_blocked`."""
        return []

    def is_blocked(self, scene: Scene) -> bool:
        return bool(self.asks(scene))

    def answer(self, scene: Scene, ask: Ask, choice: str | None) -> None:
        """Note the answer to one of `asks`, for `proceed` to act on. None means that its deadline passed."""

    def close_round(self, scene: Scene) -> None:
        """Called when every turn of the round has been taken."""

    def leave(self, scene: Scene, combatant: C, *, won: bool) -> None:
        """Called when the fight ends for her: it is over, or she was removed."""

    # The GM's commands, and time between fights

    @abstractmethod
    def surprise(self, scene: Scene, combatant: C) -> None: ...

    @abstractmethod
    def check_verdict(self, scene: Scene, actor: C, options: dict[str, Value]) -> None:
        """Refuse a skill or difficulty with which a stunt cannot be rolled, and settle what was typed."""

    def halt(self, scene: Scene, combatant: C) -> None:
        """A stunt has cost her a turn, or routed her. End whatever she has under way, such as a flight."""

    def hurt(self, scene: Scene, combatant: C) -> None:
        """Roll the harm that a stunt does to one who is up. Needed if `stunt_effects` has "hurt"."""
        self.hazard(scene, cast(S, combatant.sheet), {})

    @abstractmethod
    def rule(self, scene: Scene, combatant: C | None, options: Options) -> bool:
        """Add or lift a ruling, for `/gm ruling`. Returns whether it adds to one that it may be meant to replace."""

    def replace_ruling(self, scene: Scene) -> None:
        """Make the latest ruling take the place of those that it added to. Needed if `rule` can return True."""
        raise NotImplementedError

    @abstractmethod
    def rulings(self, fight: Fight[Any]) -> list[str]:
        """The rulings in force, as public phrases."""

    @abstractmethod
    def correct(self, scene: Scene, sheet: S, options: Options) -> None:
        """Change her sheet by hand, for `/gm set`."""

    @abstractmethod
    def hazard(self, scene: Scene, sheet: S, options: Options) -> None: ...

    def roll(self, scene: Scene, sheet: S, skill: str, options: Options) -> None:
        """A plain roll of the skill that was typed."""
        scene.tell(rolls.roll(scene, sheet, rolls.find_skill(scene, skill, [sheet]), options))

    @abstractmethod
    def heal(self, scene: Scene, medic: S, patient: S, order: Order) -> None:
        """Heal at once, outside a fight."""

    @abstractmethod
    def rest(self, scene: Scene, sheet: S, span: Span, *, matron: bool) -> bool:
        """Let game time pass for her. Returns whether she still needs treatment that she has not had."""

    @abstractmethod
    def need(self, scene: Scene, sheet: S) -> Need | None:
        """What her wounds still need, and who can try."""
