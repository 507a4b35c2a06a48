"""The GM's corrections and rulings, for any game."""

from typing import Literal

from bot.features.characters import characters
from bot.interactions import completers
from bot.interactions.routes import Answers, Routes
from bot.interactions.slash import Commands, Option, Prose, difficulty_option
from bot.referee import naming
from bot.referee.authority import require_live
from bot.referee.context import CommandContext
from bot.referee.documents import digest
from bot.referee.request import Handled
from bot.voice import table_events
from bot.voice.boards import state_of
from bot.voice.markup import bold, names, plain
from bot.voice.messages import Button, ComponentId, Reply
from rules import downtime, events, roster, rounds
from rules.names import clean_prose
from rules.options import Options, given
from rules.refusal import Refused
from rules.state import Combatant, Sheet, Span, Tactic

commands, routes = Commands(only="gm"), Routes(only="gm")

commands.group("gm", "The GM's desk")

DONE = "Done, and announced."
DIFFICULTY = difficulty_option("St. Trinians: 2 to 6. SSKiller: easy to very hard")


def subject(ctx: CommandContext, typed: str) -> Sheet:
    """Find whom a GM's command is about, and name that character in its record."""
    sheet = ctx.scene.at_hand(naming.find(ctx, typed))
    ctx.describe(f"{ctx.description.label} for {sheet.name}", actor=sheet.id)
    return sheet


@commands.slash(
    "gm set",
    "Correct a character",
    down="Down, or up again",
    dead="Dead, or not after all",
    surprised="Is surprised",
    fleeing="Is running away",
    gone="Has left the fight, or is back",
    side=("Which side", completers.SIDE),
    tactic="For a player's character, any but manual is autopilot",
)
def correct(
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
    options: Options,
) -> Reply:
    sheet = subject(ctx, character)
    options = {**options, **given(down=down, dead=dead, surprised=surprised, fleeing=fleeing)}
    if not options and side is None and tactic is None and gone is None:
        raise Refused("Say what to set, in one of the options. /gm view shows everyone as they are.")
    if options:
        ctx.game.correct(ctx.scene, sheet, options)
    changes = []
    if side is not None:
        naming.placed(ctx, sheet).side = roster.side_named(ctx.scene, side)
        changes.append(f"now on the side of {naming.placed(ctx, sheet).side}")
    if gone is not None:
        naming.placed(ctx, sheet).gone = gone
        changes.append("gone" if gone else "back in the fight")
    if tactic is not None:
        changes.append(set_tactic(naming.placed(ctx, sheet), tactic))
    if changes:
        ctx.scene.tell(events.Amended(sheet.name, changes))
    return changed(ctx, sheet)


def changed(ctx: CommandContext, sheet: Sheet) -> Reply:
    """The receipt for a change by hand. It is announced, unless it is to a kept NPC outside a fight."""
    if not ctx.scene.is_in_reserve(sheet):
        return Reply(DONE)
    ctx.describe(f"the change to {sheet.name}", privacy="preparation")
    return Reply(f"{bold(sheet.name)}: {state_of(ctx.game.row(sheet, None, secrets=True))}. Nothing is posted.")


def set_tactic(combatant: Combatant, tactic: Tactic) -> str:
    """Set a tactic, and return the change in public words. For a player's character, any but manual is autopilot."""
    if combatant.sheet.is_npc:
        combatant.tactic = tactic
        return "tactic changed"
    combatant.tactic, combatant.while_away = None if tactic == "manual" else tactic, False
    return "on autopilot until the player's next order" if combatant.tactic else "off autopilot"


@commands.slash(
    "gm pass-time",
    "Let game time pass",
    span="Each includes the shorter ones",
    who=("Only these, with commas between", completers.CHARACTERS),
)
def pass_time(ctx: CommandContext, span: Span, who: str | None = None, *, options: Options) -> Handled:
    chosen = naming.scene_of(ctx).find_several(who)
    # They are the keywords of the rule set's `rest`.
    flags = {name: bool(value) for name, value in options.items()}
    passed = downtime.pass_time(ctx.scene, span, who=chosen, **flags)
    ctx.describe(f"the passing of time ({span})")
    if chosen and all(map(ctx.scene.is_in_reserve, chosen)):
        ctx.describe(privacy="preparation")
    untreated = (
        f"**Left untreated:** {names(passed.untreated, most=40)}." if passed.untreated else "Nobody was left untreated."
    )
    but = f", except for {names(passed.fighting)}, who must first finish fighting" if passed.fighting else ""
    unseen = "".join(f"\nOut of sight, {bold(name)}: {plain(str(now))}." for name, now in passed.secret.items())
    reply = Reply(
        f"Time has passed{but}. {untreated}{unseen}",
        [[Button("Undo", ComponentId("undo", args=(digest(ctx.request.key),)), "danger")]],
    )
    return Handled(reply, undo_step="always")


@commands.slash("gm remove", "Take someone out of the fight", character=("Who", completers.COMBATANT))
def remove_named(ctx: CommandContext, character: str) -> Reply:
    return remove(ctx, subject(ctx, character))


def remove(ctx: CommandContext, sheet: Sheet) -> Reply:
    roster.remove(ctx.scene, naming.placed(ctx, sheet))
    return Reply(f"{bold(sheet.name)} is out of the fight.")


@commands.slash("gm rename", "Rename anyone", name="The new name")
def rename(ctx: CommandContext, character: str, name: str) -> Reply:
    return characters.edit(ctx, name, subject(ctx, character).name, options={})


@commands.slash("gm pause", "Stop the fight and its clock")
def pause(ctx: CommandContext) -> Reply:
    rounds.pause(ctx.scene)
    return Reply("Paused. The clock is stopped, and orders will be kept.")


@commands.slash("gm resume", "Go on, with the time that was left")
def resume(ctx: CommandContext) -> Reply:
    rounds.resume(ctx.scene)
    return Reply("Resumed, with the time that was left.")


@commands.slash(
    "gm ruling",
    "Rule on rolls: light, footing and the like",
    character=("For whom; by default, everyone", completers.COMBATANT),
    difficulty=DIFFICULTY,
    rolls=Option(Literal["any", "attack", "defence"], "Which rolls; by default, any"),
    once=Option(bool, "For the next roll only"),
    clear=Option(bool, "Lift the earlier rulings"),
)
def ruling(ctx: CommandContext, character: str | None = None, *, options: Options) -> Reply:
    if not ctx.game.rule(ctx.scene, naming.scene_of(ctx).find_combatant(character) if character else None, options):
        return Reply(DONE)
    in_force = [f"- {plain(one)}" for one in ctx.game.rulings(ctx.scene.live)]
    replace = Button("Replace the earlier ruling", ctx.latest.at.then("reruled", _rulings_mark(ctx)))
    return Reply("\n".join([f"{DONE} **It adds to an earlier ruling.** In force now:", *in_force]), [[replace]])


def _rulings_mark(ctx: CommandContext) -> str:
    return digest("\n".join(ctx.game.rulings(ctx.scene.live)))


@routes.on("reruled", guard=require_live)
def replace_ruling(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    if pressed.args[0] != _rulings_mark(ctx):
        raise Refused("The rulings have changed since. /gm ruling with clear:true lifts the old as it gives a new one.")
    ctx.game.replace_ruling(ctx.scene)
    ctx.describe("the replacing of a ruling")
    return Reply("Replaced, and announced.")


@commands.slash(
    "gm surprise",
    "Grant surprise in mid-fight",
    character=("Who is surprised, with commas between", completers.COMBATANTS),
)
def surprise(ctx: CommandContext, character: str) -> Reply:
    scene = naming.scene_of(ctx)
    victims = scene.find_combatants(character) if scene.begun else []
    if not victims or not all(scene.is_up(victim) for victim in victims):
        raise Refused("Name those who are surprised, with commas between. They must be still standing.")
    for victim in victims:
        ctx.game.surprise(scene, victim)
    scene.tell(events.Surprised([victim.name for victim in victims]))
    return Reply(DONE)


@commands.slash(
    "gm hazard",
    "A wound from a fall, a fire or the like",
    result=Option(str, "Left out, it is rolled", completers.from_game("result"), after="character"),
    modifier=Option(int, "Added to the roll; in SSKiller, to the row"),
    text="What happened",
)
def hazard(ctx: CommandContext, character: str, text: Prose | None = None, *, options: Options) -> Handled:
    sheet = subject(ctx, character)
    if prose := clean_prose(text):
        ctx.scene.tell(table_events.Said(prose, ctx.user, ctx.request.user_name))
    ctx.game.hazard(ctx.scene, sheet, options)
    # Even one that did no harm was posted, so undo must not pass over it.
    return Handled(Reply(DONE), undo_step="always")


@commands.slash("gm say", "Speak as the Headmistress", text="What she says")
def say(ctx: CommandContext, text: Prose) -> Reply:
    if not (prose := clean_prose(text)):
        raise Refused("Give me something to say, in the text option.")
    ctx.scene.tell(table_events.Said(prose, ctx.user, ctx.request.user_name))
    return Reply("Said.")
