"""The options that SSKiller adds to the commands that every game shares."""

from typing import Literal

from bot.interactions import completers
from bot.interactions.slash import Commands
from rules.options import Options, given

commands = Commands()


@commands.options_of(
    "attack",
    subdue="SSKiller: strike to knock out",
    move="SSKiller: feet to close by first, or with a minus to back away after",
)
def attack_options(subdue: bool | None = None, move: int | None = None) -> Options:
    return given(subdue=subdue, move=move)


@commands.options_of("heal", location=("SSKiller: which wound; by default the worst", completers.from_game("location")))
def heal_options(location: str | None = None) -> Options:
    return given(location=location)


@commands.options_of(
    "odds",
    spell=("SSKiller: a spell or Hero skill to use", completers.from_game("spell")),
    subdue="SSKiller: strike to knock out",
    move="SSKiller: feet to close by first",
    their_armour="SSKiller: suppose that the target has this armour",
    their_skill="SSKiller: suppose that your attacker has this skill",
    their_row="SSKiller: suppose that your attacker's weapon has this row",
)
def odds_options(
    spell: str | None = None,
    subdue: bool | None = None,
    move: int | None = None,
    their_armour: int | None = None,
    their_skill: int | None = None,
    their_row: int | None = None,
) -> Options:
    return given(
        spell=spell,
        subdue=subdue,
        move=move,
        their_armour=their_armour,
        their_skill=their_skill,
        their_row=their_row,
    )


@commands.options_of(
    "gm set",
    damage="SSKiller: the level of damage",
    subdued="SSKiller: the level of subduing damage",
    location=("SSKiller: where, for a Hero", completers.from_game("location")),
    stunned="SSKiller: is stunned",
    stuck="SSKiller: has a weapon stuck",
    waiting="SSKiller: false ends a waiting action",
    lives="SSKiller: charges in the ring, 0 to 9",
    sips="SSKiller: sips of potion",
    position="SSKiller: feet along the line",
    protection="SSKiller: protected from this kind, or none",
)
def set_options(
    damage: Literal["none", "W", "I", "K", "D"] | None = None,
    subdued: Literal["none", "W", "I", "K"] | None = None,
    location: str | None = None,
    stunned: bool | None = None,
    stuck: bool | None = None,
    waiting: bool | None = None,
    lives: int | None = None,
    sips: int | None = None,
    position: int | None = None,
    protection: str | None = None,
) -> Options:
    return given(
        damage=damage,
        subdued=subdued,
        location=location,
        stunned=stunned,
        stuck=stuck,
        waiting=waiting,
        lives=lives,
        sips=sips,
        position=position,
        protection=protection,
    )


@commands.options_of(
    "gm ruling",
    after="difficulty",
    modifier="SSKiller: added to the skill",
    multiplier="SSKiller: what the skill is multiplied by",
    circumstance="SSKiller: each halves the skill",
)
def ruling_options(
    modifier: int | None = None,
    multiplier: Literal["quarter", "half", "double", "four times"] | None = None,
    circumstance: Literal["darkness", "underwater", "no gravity", "one-handed"] | None = None,
) -> Options:
    return given(modifier=modifier, multiplier=multiplier, circumstance=circumstance)


@commands.options_of(
    "gm hazard",
    after="modifier",
    row="SSKiller: the row of the damage table to roll on",
    location=("SSKiller: where a Hero is hit; left out, it is rolled", completers.from_game("location")),
)
def hazard_options(row: int | None = None, location: str | None = None) -> Options:
    return given(row=row, location=location)
