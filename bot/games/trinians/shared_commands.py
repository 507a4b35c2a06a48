"""The options that St. Trinians adds to the commands that every game shares."""

from typing import Literal

from discord.app_commands import Range

from bot.interactions import completers
from bot.interactions.slash import Commands
from rules import limits
from rules.options import Options, given

commands = Commands()

SINGLE_DEFENCE = "St. Trinians: one defence roll stands for the whole fight"


@commands.options_of("fight start", single_defence=SINGLE_DEFENCE)
def start_options(single_defence: bool | None = None) -> Options:
    return given(single_defence=single_defence)


@commands.options_of("odds", after="method", their_dice="St. Trinians: suppose that the other rolls this many dice")
def odds_options(their_dice: Range[int, 1, limits.DICE] | None = None) -> Options:
    return given(their_dice=their_dice)


@commands.options_of(
    "gm set",
    after="character",
    wound="Clears slaps, and costs no WP",
    slaps="0 to 2",
    willpower="0 to 10",
    energy="Magical Energy",
)
def set_wounds(
    wound: Literal["none", "battered", "trashed"] | None = None,
    slaps: int | None = None,
    willpower: int | None = None,
    energy: int | None = None,
) -> Options:
    return given(wound=wound, slaps=slaps, willpower=willpower, energy=energy)


@commands.options_of(
    "gm set",
    after="dead",
    lingering="Has a lingering slap",
    care="How far Battered has been seen to; lasting is beyond doctoring",
    fresh_tries="Every medic may try again",
)
def set_care(
    lingering: bool | None = None,
    care: Literal["none", "bandaged", "treated", "lasting"] | None = None,
    fresh_tries: bool | None = None,
) -> Options:
    options = given(lingering=lingering, fresh_tries=fresh_tries)
    if care is None:
        return options
    return (
        given(bandaged=care in ("bandaged", "treated"), treated=care == "treated", lasting=care == "lasting") | options
    )


@commands.options_of("gm pass-time", after="span", matron="Matron treats everyone first")
def pass_time_options(matron: bool = False) -> Options:
    return given(matron=matron)


@commands.options_of("gm pace", single_defence=SINGLE_DEFENCE)
def pace_options(single_defence: bool | None = None) -> Options:
    return given(single_defence=single_defence)


@commands.options_of(
    "gm ruling",
    after="difficulty",
    dice="St. Trinians: dice to add, or with a minus to remove",
    skill=("St. Trinians: roll this skill instead", completers.from_game("skill")),
)
def ruling_options(dice: int | None = None, skill: str | None = None) -> Options:
    return given(dice=dice, skill=skill)
