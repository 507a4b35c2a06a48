"""The damage table, and how wounds stack (T17 to T20)."""

from typing import Literal

from rules.scene import Scene
from rules.trinians.events import Harm, Result
from rules.trinians.state import Girl, Wound

Contradiction = Literal["slaps", "lingering", "care", "awake"]

WILLPOWER_LOST: dict[Result, int] = {"slapped": 0, "battered": 1, "trashed": 2}


def result_of(total: int) -> Result:
    return "slapped" if total <= 3 else "battered" if total <= 5 else "trashed"


def stacked(scene: Scene, girl: Girl, result: Result) -> Wound | None:
    """The wound that this result would leave the character with, or None for just one more slap."""
    battered = girl.wound == "battered"
    if result == "trashed" or girl.wound == "trashed":
        return "trashed"
    if result == "battered" and not battered:
        return "battered"
    if result == "battered" and scene.house("battered-twice") == "trashed":
        return "trashed"
    if girl.all_slaps >= 2:
        return "trashed" if battered else "battered"
    return None


def contradiction(girl: Girl) -> Contradiction | None:
    """Which part of a hand-edited sheet does not fit its wound, if any."""
    if girl.all_slaps > 2 or (girl.wound == "trashed" and girl.slaps):
        return "slaps"
    if girl.lingering and girl.wound != "none":
        return "lingering"
    if (girl.lasting or girl.bandaged or girl.treated) and girl.wound != "battered":
        return "care"
    if girl.out and girl.wound != "trashed":
        return "awake"
    return None


def set_wound(girl: Girl, wound: Wound) -> None:
    girl.wound, girl.slaps, girl.tried = wound, 0, []
    girl.lingering = girl.lingering and wound == "none"
    girl.out = wound == "trashed"
    girl.lasting = girl.bandaged = girl.treated = False


def apply_result(scene: Scene, girl: Girl, result: Result) -> Harm:
    if wound := stacked(scene, girl, result):
        set_wound(girl, wound)
    else:
        girl.slaps += 1
    lost = min(girl.willpower, WILLPOWER_LOST[result])
    girl.willpower -= lost
    return Harm(result, girl.wound, girl.all_slaps, willpower_lost=0 if girl.is_npc else lost)


def roll_damage(scene: Scene, girl: Girl, modifiers: dict[str, int]) -> Harm:
    roll = scene.dice.roll(1)
    harm = apply_result(scene, girl, result_of(roll.total + sum(modifiers.values())))
    harm.roll, harm.modifiers = roll, modifiers
    return harm


def knock_out(girl: Girl) -> None:
    """Put down a Trashed character who was awake, and let the medics try again (T25)."""
    if not girl.out:
        girl.out, girl.tried = True, []
