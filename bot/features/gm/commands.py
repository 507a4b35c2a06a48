"""/gm, in any game. Each game adds options of its own."""

from typing import Literal

import discord

from bot.features.characters import characters
from bot.features.fights import fights
from bot.features.fights.commands import DEADLINE, PACE
from bot.features.gm import gm, rewind, stunts, undo, view
from bot.features.orders.commands import difficulty_of
from bot.features.pacing import away, skip
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose
from bot.referee.context import CommandContext
from bot.referee.request import Handled, Result
from bot.voice.messages import Reply
from rules.options import Options, given
from rules.state import Effect, Judgement, Pace, Span, Tactic

commands = Commands()

commands.group("gm", "The GM's desk")
IN_THE_FIGHT = ("Who", completers.COMBATANT)
_DIFFICULTY = ("St. Trinians: 2 to 6. SSKiller: easy to very hard", completers.from_game("difficulty"))


@commands.slash(
    "gm set",
    "Correct a character",
    only="gm",
    down="Down, or up again",
    dead="Dead, or not after all",
    surprised="Is surprised",
    fleeing="Is running away",
    gone="Has left the fight, or is back",
    side=("Which side", completers.SIDE),
    tactic="For a player's character, any but manual is autopilot",
)
def set_(
    ctx: CommandContext,
    character: str,
    down: bool | None = None,
    dead: bool | None = None,
    surprised: bool | None = None,
    fleeing: bool | None = None,
    gone: bool | None = None,
    side: str | None = None,
    tactic: Tactic | None = None,
    *,
    game_options: Options,
) -> Reply:
    options = {**game_options, **given(down=down, dead=dead, surprised=surprised, fleeing=fleeing)}
    return gm.correct(ctx, character, options, side, tactic, gone)


@commands.slash(
    "gm pass-time",
    "Let game time pass",
    only="gm",
    span="Each includes the shorter ones",
    who=("Only these, with commas between", completers.CHARACTERS),
)
def pass_time(ctx: CommandContext, span: Span, who: str | None = None, *, game_options: Options) -> Handled:
    return gm.pass_time(ctx, span, who, game_options)


@commands.slash("gm remove", "Take someone out of the fight", only="gm", character=IN_THE_FIGHT)
def remove(ctx: CommandContext, character: str) -> Reply:
    return gm.remove(ctx, gm.subject(ctx, character))


@commands.slash("gm rename", "Rename anyone", only="gm", name="The new name")
def rename(ctx: CommandContext, character: str, name: str) -> Reply:
    return characters.edit(ctx, gm.subject(ctx, character).name, name, {})


@commands.slash("gm skip", "Do now what the deadline would do", only="gm")
async def skip_waiting(ctx: CommandContext) -> Result:
    return await skip.skip(ctx)


@commands.slash("gm undo", "Take back the latest change in this channel", only="gm")
async def take_back(ctx: CommandContext) -> Handled:
    return await undo.undo(ctx)


@commands.slash(
    "gm rewind",
    "Go back to just before someone's action, keeping that round's orders and the next's",
    only="gm",
    character=("Whose action", completers.COMBATANT),
    round="By default, the latest",
)
async def go_back(ctx: CommandContext, character: str, round: int | None = None) -> Handled:
    return await rewind.rewind(ctx, character, round)


@commands.slash("gm pause", "Stop the fight and its clock", only="gm")
def pause(ctx: CommandContext) -> Reply:
    return gm.pause(ctx)


@commands.slash("gm resume", "Go on, with the time that was left", only="gm")
def resume(ctx: CommandContext) -> Reply:
    return gm.resume(ctx)


@commands.slash(
    "gm pace",
    "Change how the fight is paced",
    only="gm",
    pace=PACE,
    deadline=DEADLINE,
    hold_rounds="Each round waits until you release it",
)
def change_pace(
    ctx: CommandContext,
    pace: Pace | None = None,
    deadline: str | None = None,
    hold_rounds: bool | None = None,
    *,
    game_options: Options,
) -> Reply:
    return fights.change_pace(ctx, pace, deadline, hold_rounds, game_options)


@commands.slash(
    "gm ruling",
    "Rule on rolls: light, footing and the like",
    only="gm",
    character=("For whom; by default, everyone", completers.COMBATANT),
    difficulty=_DIFFICULTY,
    rolls="Which rolls; by default, any",
    once="For the next roll only",
    clear="Lift the earlier rulings",
)
def ruling(
    ctx: CommandContext,
    character: str | None = None,
    difficulty: str | None = None,
    rolls: Literal["any", "attack", "defence"] | None = None,
    once: bool | None = None,
    clear: bool | None = None,
    *,
    game_options: Options,
) -> Reply:
    options = given(difficulty=difficulty_of(difficulty), rolls=rolls, once=once, clear=clear)
    return gm.ruling(ctx, character, {**options, **game_options})


@commands.slash(
    "gm surprise",
    "Grant surprise in mid-fight",
    only="gm",
    character=("Who is surprised, with commas between", completers.COMBATANTS),
)
def surprise(ctx: CommandContext, character: str) -> Reply:
    return gm.surprise(ctx, character)


@commands.slash(
    "gm stunt",
    "Judge a stunt",
    only="gm",
    character=("Whose", completers.COMBATANT),
    verdict="What comes of it",
    skill=("For a roll", completers.from_game("skill")),
    difficulty=_DIFFICULTY,
    effect="What it does; with a roll, only on a success",
    who=("Whom it affects, with commas between; by default, its target", completers.COMBATANTS),
    text="Your own narration; with a roll it comes first, however the dice fall",
)
def stunt(
    ctx: CommandContext,
    character: str,
    verdict: Judgement,
    skill: str | None = None,
    difficulty: str | None = None,
    effect: Effect | None = None,
    who: str | None = None,
    text: Prose | None = None,
) -> Reply:
    options = given(skill=skill, difficulty=difficulty_of(difficulty))
    return stunts.by_command(ctx, character, verdict, options, effect, who, text)


@commands.slash(
    "gm hazard",
    "A wound from a fall, a fire or the like",
    only="gm",
    result=("Left out, it is rolled", completers.from_game("result")),
    modifier="Added to the roll; in SSKiller, to the row",
    text="What happened",
)
def hazard(
    ctx: CommandContext,
    character: str,
    result: str | None = None,
    modifier: int | None = None,
    text: Prose | None = None,
    *,
    game_options: Options,
) -> Handled:
    return gm.hazard(ctx, character, text, {**given(result=result, modifier=modifier), **game_options})


@commands.slash("gm say", "Speak as the Headmistress", only="gm", text="What she says")
def say(ctx: CommandContext, text: Prose) -> Reply:
    return gm.say(ctx, text)


@commands.slash("gm view", "Every sheet and waiting order, for your eyes only", only="gm", reads=True)
async def view_all(ctx: CommandContext) -> Reply:
    return await view.gm_view(ctx)


@commands.slash(
    "gm away",
    "Mark a player away",
    only="gm",
    player="Who",
    for_=("How long, or back; by default, until their next command", completers.TIME_AWAY),
)
def mark_away(ctx: CommandContext, player: discord.User, for_: str | None = None) -> Reply:
    return away.away(ctx, for_, player.id)
