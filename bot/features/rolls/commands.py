"""/roll."""

from bot.features.orders.commands import difficulty_of
from bot.features.rolls import rolling
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose, Willpower
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options, given

commands = Commands()


@commands.slash(
    "roll",
    "Roll a skill",
    skill=("Which skill", completers.from_game("skill")),
    difficulty=("If the GM has named one", completers.from_game("difficulty")),
)
def roll(
    ctx: CommandContext,
    skill: str,
    difficulty: str | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    as_: str | None = None,
    *,
    game_options: Options,
) -> Reply:
    options = given(difficulty=difficulty_of(difficulty), willpower=willpower)
    return rolling.roll(ctx, as_, skill, text, {**options, **game_options})
