"""The commands that make and change a St. Trinians sheet."""

from typing import Any

from discord.app_commands import Range

from bot.features.characters import characters
from bot.interactions import completers
from bot.interactions.slash import Commands, Option
from bot.referee.authority import require_game
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options
from rules.trinians.game import Trinians

commands = Commands()

_SKILLS = {
    "team_sports": "Games (Team Sports): hitting and parrying",
    "marksman": "Games (Marksman): throwing and shooting",
    "track_and_field": "Games (Track & Field): dodging",
    "biology": "First aid",
    "religious_studies": "Magic",
    "cdt": "Vehicles",
}
_WEAPON = Option(str, "A kind, a name such as hockey stick, or Name (kind)", completers.from_game("new-weapon"))
_BANDAGES = Option(bool, "Carries bandages")


def _skills(level: Any) -> dict[str, Any]:
    """An option for each fighting skill, taking this range of levels."""
    return {name: Option(level, about) for name, about in _SKILLS.items()}


@commands.slash(
    "character create",
    "Make a St. Trinians girl",
    name="Her name",
    **_skills(Range[int, 0, 5]),
    weapon=_WEAPON,
    bandages=_BANDAGES,
)
def create(ctx: CommandContext, name: str, options: Options) -> Reply:
    require_game(ctx, Trinians, "character")
    return characters.create(ctx, name, options)


# Any game may use it to rename a character.
commands.slash(
    "character edit",
    "Change a sheet",
    name="A new name",
    **_skills(Range[int, 0, 10]),
    skill=Option(str, "Any skill by name, with level", completers.from_game("skill")),
    level=Option(int, "That skill's level"),
    weapon=_WEAPON,
    add_weapon=Option(str, "One more weapon", completers.from_game("new-weapon")),
    drop_weapon=Option(str, "A weapon to give up", completers.from_game("own-weapon")),
    bandages=_BANDAGES,
)(characters.edit)

commands.add_options(
    "npc add",
    after="count",
    **_skills(Range[int, 0, 10]),
    weapon=_WEAPON,
    willpower=Option(Range[int, 1, 10], "3 by default"),
)
