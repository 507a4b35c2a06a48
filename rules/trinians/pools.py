"""Dice pools and Willpower (T1 to T4)."""

from msgspec import Struct
from msgspec.structs import replace

from rules import limits, stunts
from rules.refusal import Refused
from rules.scene import Scene
from rules.trinians import kit
from rules.trinians.events import Test
from rules.trinians.state import Fighter, Girl, Purpose, Ruling, fighter_of, match_of

DIFFICULTY = 5
_EASIEST, _HARDEST = 2, 6
MOST_ON_A_ROLL = 3


class Pool(Struct):
    skill: str
    dice: int
    difficulty: int
    willpower: int
    changes: dict[str, int]
    effects: list[str] = []


def spare_willpower(girl: Girl) -> int:
    return max(0, min(MOST_ON_A_ROLL, girl.willpower - 1))


def check_willpower(girl: Girl, willpower: int | None) -> None:
    if willpower and not 0 <= willpower <= MOST_ON_A_ROLL:
        raise Refused(f"{MOST_ON_A_ROLL} WP is the most that one roll takes. Spend 0 to {MOST_ON_A_ROLL}.")
    if willpower and willpower > spare_willpower(girl):
        raise Refused(
            f"{girl.name} has {girl.willpower} WP and cannot spend the last. Spend {spare_willpower(girl)} at most."
        )


def rulings_for(scene: Scene, girl: Girl, purpose: Purpose) -> list[Ruling]:
    if fighter_of(scene, girl) is None:
        return []
    return [r for r in match_of(scene).rulings if r.who in (None, girl.id) and r.purpose in ("any", purpose)]


def pool(
    scene: Scene,
    girl: Girl,
    skill: str,
    purpose: Purpose = "any",
    willpower: int = 0,
    difficulty: int | None = None,
    *,
    modifier: int = 0,
    matters: bool = True,
) -> Pool:
    """The pool that the character would roll, after wounds, rulings, stunts and WP. It changes nothing."""
    rulings = rulings_for(scene, girl, purpose)
    physical = skill in kit.GAMES or (skill == kit.CDT and purpose != "any")
    if other := next((r.skill for r in reversed(rulings) if r.skill), None):
        skill, physical = other, other in kit.GAMES or (physical and other == kit.CDT)
    difficulty = difficulty or next((r.difficulty for r in reversed(rulings) if r.difficulty), DIFFICULTY)
    effects = list[str](stunts.on_next_roll(fighter_of(scene, girl)) if matters else ())
    wanted = difficulty + ("hindered" in effects) - ("helped" in effects)
    difficulty = max(_EASIEST, min(_HARDEST, wanted))
    dice = girl.skill(skill) + 1
    changes: dict[str, int] = {}

    def change(cause: str, to: int) -> int:
        if to != dice:
            changes[cause] = to - dice
        return to

    if girl.wound == "trashed" and physical:
        return Pool(skill, change("Trashed", 1), difficulty, 0, changes, effects)
    dice = change("ruling", dice + sum(r.dice for r in rulings))
    dice = change("modifier", dice + modifier)
    # Where the difficulty can go no further, a stunt is worth a die.
    dice = change("stunt", dice + difficulty - wanted)
    if girl.wound == "battered":
        dice = change("Battered", -(-dice // 2))
    if girl.wound == "trashed":
        dice = change("Trashed", dice // 2)
    dice = change("slaps", dice - girl.all_slaps)
    dice = change("minimum", max(dice, 1))
    dice = change("maximum", min(dice, limits.DICE - MOST_ON_A_ROLL))
    willpower = min(willpower, spare_willpower(girl))
    dice = change("WP", dice + willpower)
    return Pool(skill, dice, difficulty, willpower, changes, effects)


def _note_level(scene: Scene, npc: Fighter, skill: str, purpose: Purpose, rolled: Pool) -> None:
    """Narrow the range of the NPC's skill to fit the dice seen, counting WP as skill. If none fits, start again."""
    for low, high in (npc.seen_levels.get(rolled.skill, (0, 10)), (0, 10)):
        sheets = {level: replace(npc.sheet, skills={rolled.skill: level}) for level in range(low, high + 1)}
        if fits := [level for level, sheet in sheets.items() if pool(scene, sheet, skill, purpose).dice == rolled.dice]:
            npc.seen_levels[rolled.skill] = (fits[0], fits[-1])
            return


def roll(
    scene: Scene,
    girl: Girl,
    skill: str,
    purpose: Purpose = "any",
    willpower: int = 0,
    difficulty: int | None = None,
    *,
    modifier: int = 0,
    noted: bool = True,
    matters: bool = True,
) -> Test:
    """Roll the pool, pay for it, and use up the rulings that were for one roll.

    With `noted`, an NPC's dice narrow what /odds knows of its skill. A stunt's effect on the next roll is saved for a
    roll that `matters`.
    """
    rolled = pool(scene, girl, skill, purpose, willpower, difficulty, modifier=modifier, matters=matters)
    girl.willpower -= rolled.willpower
    if fighter := fighter_of(scene, girl):
        if girl.is_npc and noted and (matters or not fighter.effects):
            _note_level(scene, fighter, skill, purpose, rolled)
        if matters:
            stunts.use_up(fighter)
        for ruling in rulings_for(scene, girl, purpose):
            if ruling.once:
                match_of(scene).rulings.remove(ruling)
    # An NPC's dice are seen, but not how its sheet and its WP make them up.
    shown = {
        k: v for k, v in rolled.changes.items() if not girl.is_npc or k in ("ruling", "modifier", "stunt", "slaps")
    }
    return Test(rolled.skill, scene.dice.roll(rolled.dice), rolled.difficulty, shown, effects=rolled.effects)
