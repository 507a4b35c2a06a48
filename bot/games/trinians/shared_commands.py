"""The options that St. Trinians adds to the commands that every game shares."""

from typing import Literal

from discord.app_commands import Range

from bot.interactions import completers
from bot.interactions.slash import Commands, Option
from rules import limits
from rules.options import Options, given

commands = Commands()

_SINGLE_DEFENCE = Option(bool, "St. Trinians: one defence roll stands for the whole fight")

commands.add_options("fight start", single_defence=_SINGLE_DEFENCE)

commands.add_options(
    "odds",
    after="method",
    their_dice=Option(Range[int, 1, limits.DICE], "St. Trinians: suppose that the other rolls this many dice"),
)

commands.add_options(
    "gm set",
    after="character",
    wound=Option(Literal["none", "battered", "trashed"], "Clears slaps, and costs no WP"),
    slaps=Option(int, "0 to 2"),
    willpower=Option(int, "0 to 10"),
    energy=Option(int, "Magical Energy"),
)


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


commands.add_options("gm pace", single_defence=_SINGLE_DEFENCE)

commands.add_options(
    "gm ruling",
    after="difficulty",
    dice=Option(int, "St. Trinians: dice to add, or with a minus to remove"),
    skill=Option(str, "St. Trinians: roll this skill instead", completers.from_game("skill")),
)
