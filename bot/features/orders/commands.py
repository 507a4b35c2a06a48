"""The players' commands, in any game."""

from typing import Literal

from bot.features.orders import playing, writing
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose, Willpower
from bot.referee import naming
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options, given

commands = Commands()

Intent = Literal["attack", "heal", "flee", "hold", "surrender", "other"]
Method = Literal["first-aid", "magic", "potion"]
_METHOD = "How to heal"


@commands.slash(
    "declare-intent",
    "Give your order for the round",
    action="What to do; other is a stunt, for the GM to judge",
    target=("Whom", completers.COMBATANT),
    method=_METHOD,
    skill=("For a stunt: the skill that you would roll", completers.from_game("skill")),
)
def declare_intent(
    ctx: CommandContext,
    action: Intent,
    target: str | None = None,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    method: Method | None = None,
    skill: str | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(method=method, skill=skill)
    return playing.order(
        ctx, as_, action, target, weapon=weapon, willpower=willpower, text=text, options=options, intent=True
    )


@commands.slash("attack", "Attack someone")
def attack(
    ctx: CommandContext,
    target: str,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    as_: str | None = None,
    *,
    game_options: Options,
) -> Reply:
    return playing.order(
        ctx, as_, "attack", target, weapon=weapon, willpower=willpower, text=text, options=game_options
    )


@commands.slash(
    "heal",
    "Heal someone: an order in a fight, and at once outside one",
    target=("Whom", completers.CHARACTER),
    method=_METHOD,
)
def heal(
    ctx: CommandContext,
    target: str,
    method: Method | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    as_: str | None = None,
    *,
    game_options: Options,
) -> Reply:
    return playing.heal(ctx, as_, target, willpower, text, {**given(method=method), **game_options})


@commands.slash("flee", "Run away")
def flee(ctx: CommandContext, text: Prose | None = None, as_: str | None = None) -> Reply:
    return playing.order(ctx, as_, "flee", text=text)


@commands.slash("hang-back", "Hear the others first, and be pinged on your turn")
def hang_back(ctx: CommandContext, as_: str | None = None) -> Reply:
    return playing.hang_back(ctx, naming.actor(ctx, as_))


def difficulty_of(typed: str | None) -> int | str | None:
    """A number in one game and a word in another."""
    return int(typed) if typed and typed.strip().isdecimal() and len(typed) < 9 else typed


commands.on_message("Use as my action")(writing.use_as_action)
