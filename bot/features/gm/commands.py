"""/gm, in any game. Each game takes the options that are its own, and refuses the rest."""

from typing import Literal

import discord

from bot.features.characters import characters
from bot.features.fights import fights
from bot.features.fights.commands import DEADLINE, PACE, SINGLE_DEFENCE
from bot.features.gm import gm, undo, view
from bot.features.orders.commands import difficulty_of
from bot.features.pacing import away, skip
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose
from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.referee.request import Handled
from bot.voice.messages import Reply
from rules.options import given
from rules.state import Judgement, Pace, Span, Tactic

commands = Commands()

commands.group("gm", "The GM's desk")
IN_THE_FIGHT = ("Who", completers.COMBATANT)
_DIFFICULTY = ("St. Trinians: 2 to 6. SSKiller: easy to very hard", completers.from_game("difficulty"))


@commands.slash(
    "gm set",
    "Correct a character",
    wound="Clears slaps, and costs no WP",
    slaps="0 to 2",
    willpower="0 to 10",
    energy="Magical Energy",
    down="Down, or up again",
    dead="Dead, or not after all",
    lingering="Has a lingering slap",
    care="How far Battered has been seen to; lasting is beyond doctoring",
    fresh_tries="Every medic may try again",
    surprised="Is surprised",
    fleeing="Is running away",
    gone="Has left the fight, or is back",
    side=("Which side", completers.SIDE),
    tactic="For a player's character, any but manual is autopilot",
    damage="SSKiller: the level of damage",
    subdued="SSKiller: the level of subduing damage",
    location=("SSKiller: where, for a Hero", completers.from_game("location")),
    stunned="SSKiller: is stunned",
    stuck="SSKiller: has a weapon stuck",
    waiting="SSKiller: false ends a waiting action",
    lives="SSKiller: charges in the ring, 0 to 9",
    sips="SSKiller: sips of potion",
    position="SSKiller: feet along the line",
    protection="SSKiller: protected from this kind, or none",
)
def set_(
    ctx: CommandContext,
    character: str,
    wound: Literal["none", "battered", "trashed"] | None = None,
    slaps: int | None = None,
    willpower: int | None = None,
    energy: int | None = None,
    down: bool | None = None,
    dead: bool | None = None,
    lingering: bool | None = None,
    care: Literal["none", "bandaged", "treated", "lasting"] | None = None,
    fresh_tries: bool | None = None,
    surprised: bool | None = None,
    fleeing: bool | None = None,
    gone: bool | None = None,
    side: str | None = None,
    tactic: Tactic | None = None,
    damage: Literal["none", "W", "I", "K", "D"] | None = None,
    subdued: Literal["none", "W", "I", "K"] | None = None,
    location: str | None = None,
    stunned: bool | None = None,
    stuck: bool | None = None,
    waiting: bool | None = None,
    lives: int | None = None,
    sips: int | None = None,
    position: int | None = None,
    protection: str | None = None,
) -> Reply:
    options = given(wound=wound, slaps=slaps, willpower=willpower, energy=energy, down=down, dead=dead)
    if care:
        options |= given(bandaged=care in ("bandaged", "treated"), treated=care == "treated", lasting=care == "lasting")
    options |= given(lingering=lingering, fresh_tries=fresh_tries, surprised=surprised, fleeing=fleeing)
    options |= given(damage=damage, subdued=subdued, location=location, stunned=stunned, stuck=stuck, waiting=waiting)
    options |= given(lives=lives, sips=sips, position=position, protection=protection)
    return gm.correct(ctx, character, options, side, tactic, gone)


@commands.slash(
    "gm pass-time",
    "Let game time pass",
    span="Each includes the shorter ones",
    matron="Matron treats everyone first",
    who=("Only these, with commas between", completers.CHARACTERS),
)
def pass_time(ctx: CommandContext, span: Span, matron: bool = False, who: str | None = None) -> Handled:
    return gm.pass_time(ctx, span, matron, who)


@commands.slash("gm remove", "Take someone out of the fight", character=IN_THE_FIGHT)
def remove(ctx: CommandContext, character: str) -> Reply:
    return gm.remove(ctx, gm.subject(ctx, character))


@commands.slash("gm rename", "Rename anyone", name="The new name")
def rename(ctx: CommandContext, character: str, name: str) -> Reply:
    return characters.edit(ctx, gm.subject(ctx, character).name, name, {})


@commands.slash("gm skip", "Do now what the deadline would do")
def skip_waiting(ctx: CommandContext) -> Reply:
    return skip.skip(ctx)


@commands.slash("gm undo", "Take back the latest change in this channel")
async def take_back(ctx: CommandContext) -> Handled:
    return await undo.undo(ctx)


@commands.slash(
    "gm rewind",
    "Go back to just before someone's action, keeping the orders",
    character=("Whose action", completers.COMBATANT),
    round="By default, the latest",
)
async def rewind(ctx: CommandContext, character: str, round: int | None = None) -> Handled:
    return await undo.rewind(ctx, character, round)


@commands.slash("gm pause", "Stop the fight and its clock")
def pause(ctx: CommandContext) -> Reply:
    return gm.pause(ctx)


@commands.slash("gm resume", "Go on, with the time that was left")
def resume(ctx: CommandContext) -> Reply:
    return gm.resume(ctx)


@commands.slash(
    "gm pace",
    "Change how the fight is paced",
    pace=PACE,
    deadline=DEADLINE,
    hold_rounds="Each round waits until you release it",
    single_defence=SINGLE_DEFENCE,
)
def change_pace(
    ctx: CommandContext,
    pace: Pace | None = None,
    deadline: str | None = None,
    hold_rounds: bool | None = None,
    single_defence: bool | None = None,
) -> Reply:
    return fights.change_pace(ctx, pace, deadline, hold_rounds, given(single_defence=single_defence))


@commands.slash(
    "gm ruling",
    "Rule on rolls: light, footing and the like",
    character=("For whom; by default, everyone", completers.COMBATANT),
    difficulty=_DIFFICULTY,
    dice="St. Trinians: dice to add, or with a minus to remove",
    skill=("St. Trinians: roll this skill instead", completers.from_game("skill")),
    modifier="SSKiller: added to the skill",
    multiplier="SSKiller: what the skill is multiplied by",
    circumstance="SSKiller: each halves the skill",
    rolls="Which rolls; by default, any",
    once="For the next roll only",
    clear="Lift the earlier rulings",
)
def ruling(
    ctx: CommandContext,
    character: str | None = None,
    difficulty: str | None = None,
    dice: int | None = None,
    skill: str | None = None,
    modifier: int | None = None,
    multiplier: Literal["quarter", "half", "double", "four times"] | None = None,
    circumstance: Literal["darkness", "underwater", "no gravity", "one-handed"] | None = None,
    rolls: Literal["any", "attack", "defence"] | None = None,
    once: bool | None = None,
    clear: bool | None = None,
) -> Reply:
    options = given(difficulty=difficulty_of(difficulty), dice=dice, skill=skill, rolls=rolls, once=once, clear=clear)
    options |= given(modifier=modifier, multiplier=multiplier, circumstance=circumstance)
    return gm.ruling(ctx, character, options)


@commands.slash(
    "gm surprise",
    "Grant surprise in mid-fight",
    character=("Who is surprised, with commas between", completers.COMBATANTS),
)
def surprise(ctx: CommandContext, character: str) -> Reply:
    return gm.surprise(ctx, character)


@commands.slash(
    "gm stunt",
    "Judge a stunt",
    character=("Whose", completers.COMBATANT),
    verdict="What comes of it",
    skill=("For a roll", completers.from_game("skill")),
    difficulty=_DIFFICULTY,
)
def stunt(
    ctx: CommandContext, character: str, verdict: Judgement, skill: str | None = None, difficulty: str | None = None
) -> Reply:
    return gm.stunt(ctx, character, verdict, given(skill=skill, difficulty=difficulty_of(difficulty)))


@commands.slash(
    "gm hazard",
    "A wound from a fall, a fire or the like",
    result=("Left out, it is rolled", completers.from_game("result")),
    modifier="Added to the roll; in SSKiller, to the row",
    row="SSKiller: the row of the damage table to roll on",
    location=("SSKiller: where a Hero is hit; left out, it is rolled", completers.from_game("location")),
    text="What happened",
)
def hazard(
    ctx: CommandContext,
    character: str,
    result: str | None = None,
    modifier: int | None = None,
    row: int | None = None,
    location: str | None = None,
    text: Prose | None = None,
) -> Reply:
    return gm.hazard(ctx, character, text, given(result=result, modifier=modifier, row=row, location=location))


@commands.slash("gm say", "Speak as the Headmistress", text="What she says")
def say(ctx: CommandContext, text: Prose) -> Reply:
    return gm.say(ctx, text)


@commands.slash("gm view", "Every sheet and waiting order, for your eyes only", reads=True)
async def view_all(ctx: CommandContext) -> Reply:
    return await view.gm_view(ctx)


@commands.slash(
    "gm away",
    "Mark a player away",
    player="Who",
    for_=("How long, or back; by default, until their next command", completers.TIME_AWAY),
)
def mark_away(ctx: CommandContext, player: discord.User, for_: str | None = None) -> Reply:
    require_gm(ctx)
    return away.away(ctx, for_, player.id)
