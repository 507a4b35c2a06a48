"""/roll and /gm call."""

from bot.features.fights.commands import DEADLINE
from bot.features.orders.commands import difficulty_of
from bot.features.rolls import calling, rolling
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose, Willpower
from bot.referee.authority import require
from bot.referee.context import CommandContext
from bot.referee.request import Result
from rules.options import Options, given

commands = Commands()

_MODIFIER = "St. Trinians: dice to add. SSKiller: added to the skill"
_AGAINST_SKILL = "The opponent's skill, if it is not the same"


@commands.slash(
    "roll",
    "Roll a skill, or any dice",
    skill=("Which skill; one that is not on the sheet is rolled untrained", completers.from_game("skill")),
    dice="Instead of a skill, such as 2d6+3: up to 50 dice, of up to 100 sides",
    difficulty=("If the GM has named one", completers.from_game("difficulty")),
    modifier=_MODIFIER,
    against=("Who rolls against it", completers.CHARACTER),
    against_skill=_AGAINST_SKILL,
    secret="Show the result only to you and the GMs",
)
async def roll(
    ctx: CommandContext,
    skill: str | None = None,
    dice: str | None = None,
    difficulty: str | None = None,
    willpower: Willpower | None = None,
    modifier: int | None = None,
    against: str | None = None,
    against_skill: str | None = None,
    secret: bool = False,
    text: Prose | None = None,
    as_: str | None = None,
    *,
    game_options: Options,
) -> Result:
    options = {**given(difficulty=difficulty_of(difficulty), willpower=willpower, modifier=modifier), **game_options}
    return await rolling.roll(ctx, rolling.Asked(skill, dice, as_, against, against_skill, secret, text, options))


def _skills_in_play(ctx: CommandContext, filled: completers.Filled) -> list[str]:
    require(ctx, "gm")
    game, sheets = ctx.game.rolling, (sheet for sheet in ctx.scene.everyone() if not sheet.is_npc)
    return [*game.common_skills, *(skill for sheet in sheets for skill in game.skills(sheet))]


@commands.slash(
    "gm call",
    "Ask everyone, or those named, for a roll",
    only="gm",
    skill=("Which skill; whoever has not got it rolls untrained", completers.one_of(_skills_in_play)),
    who=("Names, with commas between; by default everyone", completers.CHARACTERS),
    difficulty=("How hard it is", completers.from_game("difficulty")),
    against=("Who rolls against each of them", completers.CHARACTER),
    against_skill=_AGAINST_SKILL,
    secret="Show each result only to its roller and the GMs",
    deadline=DEADLINE,
    text="Your own words, posted with the call",
)
async def call(
    ctx: CommandContext,
    skill: str,
    who: str | None = None,
    difficulty: str | None = None,
    against: str | None = None,
    against_skill: str | None = None,
    secret: bool = False,
    deadline: str = "24h",
    text: Prose | None = None,
) -> Result:
    options = given(difficulty=difficulty_of(difficulty))
    return await calling.call_for(
        ctx, calling.Terms(skill, who, against, against_skill, secret, deadline, text, options)
    )
