"""A girl's sheet, and what a fight adds to it."""

from typing import Literal, cast

from msgspec import Struct

from rules.scene import Scene
from rules.state import Combatant, Data, Fight, Sheet
from rules.trinians.events import Test

Wound = Literal["none", "battered", "trashed"]
How = Literal["best", "parry", "dodge", "resist", "ask"]
Purpose = Literal["any", "attack", "defence"]

TITLE = "St. Trinians"
MOST_WILLPOWER = 10
NPC_WILLPOWER = 3
MOST_ENERGY = 99
RATTLED = 4


class Weapon(Struct, frozen=True):
    name: str
    kind: str


class Girl(Sheet, kw_only=True):
    """The sheet of any character in this game, NPCs included."""

    skills: dict[str, int] = {}
    weapons: list[Weapon] = []
    bandages: bool = True
    willpower: int = 10
    full_willpower: int = 10
    energy: int = 0
    wound: Wound = "none"
    slaps: int = 0
    lingering: bool = False
    # Trashed and not yet woken.
    out: bool = False
    surrendered: bool = False
    dead: bool = False
    # Battered after being Trashed, which no doctoring helps (T26).
    lasting: bool = False
    bandaged: bool = False
    treated: bool = False
    # The medics who have already tried the treatment that is needed now.
    tried: list[str] = []
    defence: How | None = None
    defence_willpower: int = 0
    # For a ritual's recipient: the WP that each witch will spend, by id, in order of joining.
    ritual: dict[str, int] | None = None

    @property
    def helpless(self) -> bool:
        return self.out or self.dead or self.willpower == 0

    @property
    def down(self) -> bool:
        return self.helpless or self.surrendered

    @property
    def all_slaps(self) -> int:
        return self.slaps + self.lingering

    def skill(self, name: str) -> int:
        return self.skills.get(name, 0)


class Fighter(Combatant, kw_only=True):
    sheet: Girl
    surprised: bool = False
    fleeing: bool = False
    running: bool = False
    in_path: list[str] = []
    # T15: the one defence roll that stands for the whole fight.
    only_defence: Test | None = None
    # The least and most that each of an NPC's skills can be, from the dice that everyone has seen.
    seen_levels: dict[str, tuple[int, int]] = {}
    # The skill last used to defend, by the skill of the attack; and the kind of weapon last used.
    seen_defences: dict[str, str] = {}
    seen_weapon: str | None = None


class Ruling(Data, kw_only=True):
    who: str | None = None
    purpose: Purpose = "any"
    once: bool = False
    difficulty: int | None = None
    dice: int = 0
    skill: str | None = None


class Defence(Data, kw_only=True):
    how: How = "best"
    willpower: int = 0


class Blow(Data, kw_only=True):
    """An attack that has been rolled, and waits for its defence."""

    attacker: str
    target: str
    weapon: Weapon
    attack: Test
    serial: int
    shown: bool = False
    answer: Defence | None = None


class Goad(Data, kw_only=True):
    who: str
    target: str
    serial: int
    bites: bool | None = None


class Match(Fight[Fighter], kw_only=True):
    single_defence: bool = False
    rulings: list[Ruling] = []
    blow: Blow | None = None
    goad: Goad | None = None


def match_of(scene: Scene) -> Match:
    return cast(Match, scene.live)


def fighter_of(scene: Scene, girl: Girl) -> Fighter | None:
    return cast(Fighter | None, scene.place_of(girl))


def girls(scene: Scene) -> list[Girl]:
    return cast(list[Girl], scene.everyone())
