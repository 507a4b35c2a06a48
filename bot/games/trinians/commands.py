"""The commands of St. Trinians alone."""

from typing import Any

from discord.app_commands import Range

from bot.features.characters import characters
from bot.games.trinians import handlers
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose, Willpower
from bot.referee.authority import require_game
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options, Value, given
from rules.trinians.game import Trinians
from rules.trinians.kit import SKILL_OPTIONS
from rules.trinians.state import How

commands = Commands()

commands.group("ritual", "St. Trinians: raise Magical Energy")

Skill = Range[int, 0, 5]
NpcSkill = Range[int, 0, 10]
_SHEET: dict[str, Any] = {
    "team_sports": "Games (Team Sports): hitting and parrying",
    "marksman": "Games (Marksman): throwing and shooting",
    "track_and_field": "Games (Track & Field): dodging",
    "biology": "First aid",
    "religious_studies": "Magic",
    "cdt": "Vehicles",
    "weapon": ("A kind, a name such as hockey stick, or Name (kind)", completers.from_game("new-weapon")),
}
_BANDAGES = "Carries bandages"


def _skills(*levels: int | None) -> dict[str, Value]:
    return given(**dict(zip(SKILL_OPTIONS, levels, strict=True)))


@commands.slash("character create", "Make a St. Trinians girl", name="Her name", bandages=_BANDAGES, **_SHEET)
def create(
    ctx: CommandContext,
    name: str,
    team_sports: Skill | None = None,
    marksman: Skill | None = None,
    track_and_field: Skill | None = None,
    biology: Skill | None = None,
    religious_studies: Skill | None = None,
    cdt: Skill | None = None,
    weapon: str | None = None,
    bandages: bool | None = None,
) -> Reply:
    require_game(ctx, Trinians, "character")
    skills = _skills(team_sports, marksman, track_and_field, biology, religious_studies, cdt)
    return characters.create(ctx, name, skills | given(weapon=weapon, bandages=bandages))


@commands.slash(
    "character edit",
    "Change a sheet",
    name="A new name",
    skill=("Any skill by name, with level", completers.from_game("skill")),
    level="That skill's level",
    add_weapon=("One more weapon", completers.from_game("new-weapon")),
    drop_weapon=("A weapon to give up", completers.from_game("own-weapon")),
    bandages=_BANDAGES,
    **_SHEET,
)
def edit(
    ctx: CommandContext,
    name: str | None = None,
    team_sports: NpcSkill | None = None,
    marksman: NpcSkill | None = None,
    track_and_field: NpcSkill | None = None,
    biology: NpcSkill | None = None,
    religious_studies: NpcSkill | None = None,
    cdt: NpcSkill | None = None,
    skill: str | None = None,
    level: int | None = None,
    weapon: str | None = None,
    add_weapon: str | None = None,
    drop_weapon: str | None = None,
    bandages: bool | None = None,
    as_: str | None = None,
) -> Reply:
    options = _skills(team_sports, marksman, track_and_field, biology, religious_studies, cdt)
    options |= given(
        skill=skill, level=level, weapon=weapon, add_weapon=add_weapon, drop_weapon=drop_weapon, bandages=bandages
    )
    return characters.edit(ctx, as_, name, options)


@commands.options_of("npc add", after="count", willpower="3 by default", **_SHEET)
def npc_options(
    team_sports: NpcSkill | None = None,
    marksman: NpcSkill | None = None,
    track_and_field: NpcSkill | None = None,
    biology: NpcSkill | None = None,
    religious_studies: NpcSkill | None = None,
    cdt: NpcSkill | None = None,
    weapon: str | None = None,
    willpower: Range[int, 1, 10] | None = None,
) -> Options:
    skills = _skills(team_sports, marksman, track_and_field, biology, religious_studies, cdt)
    return skills | given(weapon=weapon, willpower=willpower)


@commands.slash(
    "defend",
    "Answer a waiting attack, or set your standing defence",
    how="ask means always ask me",
    willpower="WP for this defence roll, or your next",
)
def defend(
    ctx: CommandContext, how: How | None = None, willpower: Willpower | None = None, as_: str | None = None
) -> Reply:
    return handlers.defend(ctx, as_, how, willpower)


@commands.slash("goad", "St. Trinians: goad an enemy into starting the fight", text="What you say or do")
def goad(ctx: CommandContext, target: str, text: Prose, as_: str | None = None) -> Reply:
    return handlers.goad(ctx, as_, target, text)


@commands.slash("ritual start", "Be the recipient of a ritual, for 1 WP")
def start(ctx: CommandContext, as_: str | None = None) -> Reply:
    return handlers.start_ritual(ctx, as_)


@commands.slash(
    "ritual join", "Join a ritual as a witch", recipient=("Whose ritual, if there are several", completers.CHARACTER)
)
def join(ctx: CommandContext, recipient: str | None = None, willpower: Willpower = 0, as_: str | None = None) -> Reply:
    return handlers.join_ritual(ctx, as_, recipient, willpower)


@commands.slash("ritual finish", "Have your witches roll")
def finish(ctx: CommandContext, as_: str | None = None) -> Reply:
    return handlers.finish_ritual(ctx, as_)


@commands.slash("ritual cancel", "Call your ritual off")
def cancel(ctx: CommandContext, as_: str | None = None) -> Reply:
    return handlers.cancel_ritual(ctx, as_)


@commands.slash("gm willpower", "St. Trinians: charge or award WP", only="gm", change="Such as -1, or 2")
def change_willpower(ctx: CommandContext, character: str, change: Range[int, -10, 10]) -> Reply:
    return handlers.change_willpower(ctx, character, change)


@commands.slash(
    "gm path",
    "St. Trinians: say who is in a runner's path",
    only="gm",
    runner=("Who runs", completers.COMBATANT),
    blockers=("Who is in the way, with commas between", completers.COMBATANTS),
)
def path(ctx: CommandContext, runner: str, blockers: str | None = None) -> Reply:
    return handlers.block_path(ctx, runner, blockers)
