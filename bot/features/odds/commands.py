"""/odds and /fight fair."""

from discord.app_commands import Range

from bot.features.odds import fairness, odds
from bot.features.orders.commands import Method, difficulty_of
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules import limits
from rules.odds_types import Matter as Matter
from rules.options import given

commands = Commands()

Pool = Range[int, 1, limits.DICE]


@commands.slash(
    "odds",
    "Your exact chances, privately",
    reads=True,
    target=("Whom you would attack or heal, or who would attack you", completers.CHARACTER),
    of="By default, whichever suits the moment",
    weapon=("The attacker's weapon; by default, the usual one", completers.from_game("weapon")),
    skill=("For a plain roll: which skill", completers.from_game("skill")),
    difficulty=("For a plain roll: if the GM has named one", completers.from_game("difficulty")),
    method="For a heal: how",
    their_dice="St. Trinians: suppose that the other rolls this many dice",
    spell=("SSKiller: a spell or Hero skill to use", completers.from_game("spell")),
    subdue="SSKiller: strike to knock out",
    move="SSKiller: feet to close by first",
    modifier="SSKiller: added to the skill of a plain roll",
    their_armour="SSKiller: suppose that the target has this armour",
    their_skill="SSKiller: suppose that your attacker has this skill",
    their_row="SSKiller: suppose that your attacker's weapon has this row",
)
def ask_odds(
    ctx: CommandContext,
    target: str | None = None,
    of: Matter | None = None,
    weapon: str | None = None,
    skill: str | None = None,
    difficulty: str | None = None,
    method: Method | None = None,
    their_dice: Pool | None = None,
    spell: str | None = None,
    subdue: bool | None = None,
    move: int | None = None,
    modifier: int | None = None,
    their_armour: int | None = None,
    their_skill: int | None = None,
    their_row: int | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(weapon=weapon, skill=skill, difficulty=difficulty_of(difficulty), method=method, spell=spell)
    options |= given(subdue=subdue, move=move, modifier=modifier)
    options |= given(their_dice=their_dice, their_armour=their_armour, their_skill=their_skill, their_row=their_row)
    return odds.ask(ctx, as_, target, of, options)


@commands.slash(
    "fight fair",
    "GM: play the set-up a thousand times, to see who is likely to win",
    reads=True,
    started_by=("Who would start it; by default, the enemy", completers.COMBATANT),
    jump="The enemy would get the jump, and go first",
    surprised=("Who would be surprised, with commas between", completers.COMBATANTS),
    order=("The order of play, with commas between", completers.COMBATANTS),
)
def ask_if_fair(
    ctx: CommandContext,
    started_by: str | None = None,
    jump: bool = False,
    surprised: str | None = None,
    order: str | None = None,
) -> Reply:
    return fairness.ask(ctx, started_by, jump, surprised, order)
