"""/odds and /fight fair."""

from bot.features.encounters.commands import ENCOUNTER
from bot.features.odds import fairness, odds
from bot.features.orders.commands import Method, difficulty_of
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.odds_types import Matter
from rules.options import Options, given

commands = Commands()


@commands.slash(
    "odds",
    "Your exact chances, privately",
    reads=True,
    target=("Whom you would attack or heal, or who would attack you", completers.CHARACTER),
    of="By default, whichever suits the moment",
    weapon=("The attacker's weapon; by default, the usual one", completers.from_game("weapon")),
    skill=("For a plain roll: which skill", completers.from_game("skill")),
    difficulty=("For a plain roll: if the GM has named one", completers.from_game("difficulty")),
    modifier="For a plain roll. St. Trinians: dice to add. SSKiller: added to the skill",
    method="For a heal: how",
)
def ask_odds(
    ctx: CommandContext,
    target: str | None = None,
    of: Matter | None = None,
    weapon: str | None = None,
    skill: str | None = None,
    difficulty: str | None = None,
    modifier: int | None = None,
    method: Method | None = None,
    as_: str | None = None,
    *,
    game_options: Options,
) -> Reply:
    options = given(weapon=weapon, skill=skill, difficulty=difficulty_of(difficulty), modifier=modifier, method=method)
    return odds.ask(ctx, as_, target, of, {**options, **game_options})


@commands.slash(
    "fight fair",
    "GM: play the set-up a thousand times, to see who is likely to win",
    only="gm",
    reads=True,
    started_by=("Who would start it; by default, the enemy", completers.COMBATANT),
    jump="The enemy would get the jump, and go first",
    surprised=("Who would be surprised, with commas between", completers.COMBATANTS),
    order=("The order of play, with commas between", completers.COMBATANTS),
    encounter=("A prepared fight, to play against the campaign's characters as they stand", ENCOUNTER),
)
async def ask_if_fair(
    ctx: CommandContext,
    started_by: str | None = None,
    jump: bool = False,
    surprised: str | None = None,
    order: str | None = None,
    encounter: str | None = None,
) -> Reply:
    opening = fairness.Asked(started_by, jump, surprised, order)
    return fairness.ask(ctx, opening) if encounter is None else await fairness.ask_of_encounter(ctx, encounter, opening)
