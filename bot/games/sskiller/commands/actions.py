"""Spells, and the orders that only this game has."""

from typing import Literal

from bot.games.sskiller import handlers
from bot.games.sskiller.commands.option_types import Effect, Feet, Rows
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import given

commands = Commands()

_STEP = ("Such as attack, punch, run past, Stun Bolt on Olg, or move 15", completers.from_game("step"))


@commands.slash(
    "cast",
    "SSKiller: cast a spell, or use a power or Hero skill",
    spell=("Which; a new one waits for the GM's ruling", completers.from_game("spell")),
    target=("Whom; a cure or Protection is on yourself by default", completers.CHARACTER),
    against=("For Protection: which kind of attacker", completers.from_game("against")),
    location=("For a cure: which wound; by default the worst", completers.from_game("location")),
    effect="For a new spell: what you mean it to do",
    row="For a new spell that does damage: the attack row that you propose",
    no_hands="Cast without hands, one step harder",
    subdue="For damage: strike to knock out",
    move="Feet to close by first, or with a minus to back away after",
)
def cast(
    ctx: CommandContext,
    spell: str,
    target: str | None = None,
    against: str | None = None,
    location: str | None = None,
    effect: Effect | None = None,
    row: Rows | None = None,
    no_hands: bool | None = None,
    subdue: bool | None = None,
    move: Feet | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(spell=spell, against=against, location=location, effect=effect, row=row, no_hands=no_hands)
    return handlers.cast_spell(ctx, as_, target, text, options | given(subdue=subdue, move=move))


@commands.slash("spells", "SSKiller: what this campaign's spells do", reads=True)
def spells(ctx: CommandContext) -> Reply:
    return handlers.list_powers(ctx)


@commands.slash(
    "combo",
    "SSKiller: chain several steps in one turn, or run past a foe",
    first=_STEP,
    second=_STEP,
    third=_STEP,
    fourth=_STEP,
    target=("Whom, for the steps that name nobody", completers.TARGET),
    needs="Which step must succeed for a later one to go ahead; by default the first",
)
def combo(
    ctx: CommandContext,
    first: str,
    second: str | None = None,
    third: str | None = None,
    fourth: str | None = None,
    target: str | None = None,
    needs: Literal["first", "previous", "nothing"] | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(first=first, second=second, third=third, fourth=fourth, needs=needs)
    return handlers.order(ctx, as_, "combo", target, text, options)


@commands.slash(
    "wait-for",
    "SSKiller: hold an action until something happens",
    trigger=(
        "A foe attacks, moves or arrives; or your own words, for the GM to judge",
        completers.from_game("trigger"),
    ),
    foe=("Which foe; by default, any", completers.TARGET),
    then=("What you do then; by default, attack", completers.from_game("step")),
    target=("At whom; by default, whoever sets it off", completers.COMBATANT),
)
def wait_for(
    ctx: CommandContext,
    trigger: str,
    foe: str | None = None,
    then: str | None = None,
    target: str | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    return handlers.order(ctx, as_, "wait-for", target, text, given(trigger=trigger, foe=foe, then=then))


@commands.slash(
    "move",
    "SSKiller: spend the turn moving, up to 30 ft",
    target=("Whom to run to", completers.TARGET),
    feet="How far; with a minus, away from the target or down the line",
    to="A place on the line, in feet",
)
def move(
    ctx: CommandContext,
    target: str | None = None,
    feet: Feet | None = None,
    to: Feet | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    return handlers.order(ctx, as_, "move", target, text, given(feet=feet, to=to))


@commands.slash("watch", "SSKiller: spend the turn watching")
def watch(ctx: CommandContext, target: str | None = None, text: Prose | None = None, as_: str | None = None) -> Reply:
    return handlers.order(ctx, as_, "watch", target, text, {})
