"""The options that SSKiller adds to the commands that every game shares."""

from typing import Literal

from bot.interactions import completers
from bot.interactions.slash import Commands, Option

commands = Commands()

commands.add_options(
    "attack",
    subdue=Option(bool, "SSKiller: strike to knock out"),
    move=Option(int, "SSKiller: feet to close by first, or with a minus to back away after"),
)

commands.add_options(
    "heal", location=Option(str, "SSKiller: which wound; by default the worst", completers.from_game("location"))
)

commands.add_options(
    "odds",
    spell=Option(str, "SSKiller: a spell or Hero skill to use", completers.from_game("spell")),
    subdue=Option(bool, "SSKiller: strike to knock out"),
    move=Option(int, "SSKiller: feet to close by first"),
    their_armour=Option(int, "SSKiller: suppose that the target has this armour"),
    their_skill=Option(int, "SSKiller: suppose that your attacker has this skill"),
    their_row=Option(int, "SSKiller: suppose that your attacker's weapon has this row"),
)

commands.add_options(
    "gm set",
    damage=Option(Literal["none", "W", "I", "K", "D"], "SSKiller: the level of damage"),
    subdued=Option(Literal["none", "W", "I", "K"], "SSKiller: the level of subduing damage"),
    location=Option(str, "SSKiller: where, for a Hero", completers.from_game("location")),
    stunned=Option(bool, "SSKiller: is stunned"),
    stuck=Option(bool, "SSKiller: has a weapon stuck"),
    waiting=Option(bool, "SSKiller: false ends a waiting action"),
    lives=Option(int, "SSKiller: charges in the ring, 0 to 9"),
    sips=Option(int, "SSKiller: sips of potion"),
    position=Option(int, "SSKiller: feet along the line"),
    protection=Option(str, "SSKiller: protected from this kind, or none"),
)

commands.add_options(
    "gm ruling",
    after="difficulty",
    modifier=Option(int, "SSKiller: added to the skill"),
    multiplier=Option(Literal["quarter", "half", "double", "four times"], "SSKiller: what the skill is multiplied by"),
    circumstance=Option(
        Literal["darkness", "underwater", "no gravity", "one-handed"], "SSKiller: each halves the skill"
    ),
)

commands.add_options(
    "gm hazard",
    after="modifier",
    row=Option(int, "SSKiller: the row of the damage table to roll on"),
    location=Option(str, "SSKiller: where a Hero is hit; left out, it is rolled", completers.from_game("location")),
)
