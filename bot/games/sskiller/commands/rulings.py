"""/gm sskiller."""

from typing import Any, Literal

from bot.games.sskiller import handlers
from bot.games.sskiller.commands.option_types import Difficulty, Effect, Feet, Rows
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import given
from rules.sskiller.events import Mishap

commands = Commands()

# A command holds 25 subcommands at most, so this game's share of /gm is a group.
commands.group("gm sskiller", "SSKiller's own rulings")

_POWER: dict[str, Any] = {
    "difficulty": "Normal by default",
    "effect": "Narrated by default",
    "row": "For damage: its attack row",
    "touch": "It reaches only 5 ft; so by default for healing",
    "forget": "Withdraw the definition",
}


@commands.slash(
    "gm sskiller spell",
    "Define a spell for the campaign",
    only="gm",
    name=("Which spell", completers.from_game("any-spell")),
    **_POWER,
)
def define_spell(
    ctx: CommandContext,
    name: str,
    difficulty: Difficulty | None = None,
    effect: Effect | None = None,
    row: Rows | None = None,
    touch: bool | None = None,
    forget: bool | None = None,
) -> Reply:
    options = given(difficulty=difficulty, effect=effect, row=row, touch=touch, forget=forget)
    return handlers.define(ctx, "spells", name, options)


@commands.slash(
    "gm sskiller hero-skill",
    "Define a Hero skill",
    only="gm",
    name=("Which Hero skill", completers.from_game("hero-skill")),
    **_POWER,
)
def define_hero_skill(
    ctx: CommandContext,
    name: str,
    effect: Literal["damage", "stun", "heal", "protect", "narrated", "avert"] | None = None,
    row: Rows | None = None,
    difficulty: Difficulty | None = None,
    touch: bool | None = None,
    forget: bool | None = None,
) -> Reply:
    options = given(difficulty=difficulty, effect=effect, row=row, touch=touch, forget=forget)
    return handlers.define(ctx, "hero-skills", name, options)


@commands.slash(
    "gm sskiller trigger",
    "Set off a waiting action",
    only="gm",
    character=("Who is waiting", completers.COMBATANT),
    cause=("Who set it off", completers.COMBATANT),
)
def trigger(ctx: CommandContext, character: str, cause: str | None = None) -> Reply:
    return handlers.fire(ctx, character, cause)


@commands.slash(
    "gm sskiller mishap",
    "Replace the latest mishap",
    only="gm",
    result="A stuck weapon, an attack on an ally or on oneself, or nothing",
    next="Choose the next mishap instead",
)
def mishap(ctx: CommandContext, result: Mishap, next: bool = False) -> Reply:
    return handlers.choose_mishap(ctx, result, next)


@commands.slash(
    "gm sskiller waive", "Waive the return blow on a run past", only="gm", character=("Who runs", completers.COMBATANT)
)
def waive(ctx: CommandContext, character: str) -> Reply:
    return handlers.waive(ctx, character)


@commands.slash(
    "gm sskiller place",
    "Say where people stand",
    only="gm",
    character=("Who, with commas between", completers.COMBATANTS),
    position="Feet along the line; everyone starts at 0",
)
def place(ctx: CommandContext, character: str, position: Feet) -> Reply:
    return handlers.place(ctx, character, position)
