"""The GM's corrections and rulings, for any game."""

from typing import cast

from bot.referee import naming
from bot.referee.context import CommandContext
from bot.referee.documents import digest
from bot.referee.request import Handled
from bot.voice import table_events
from bot.voice.boards import state_of
from bot.voice.markup import bold, names, plain
from bot.voice.messages import Button, ComponentId, Reply
from rules import downtime, events, roster, rounds
from rules.names import clean_prose
from rules.options import Options
from rules.refusal import Refused
from rules.state import Combatant, Sheet, Span, Tactic

DONE = "Done, and announced."


def subject(ctx: CommandContext, typed: str) -> Sheet:
    """Find whom a GM's command is about, and name that character in its record."""
    sheet = ctx.scene.at_hand(naming.find(ctx, typed))
    ctx.describe(f"{ctx.description.label} for {sheet.name}", actor=sheet.id)
    return sheet


def correct(
    ctx: CommandContext, typed: str, options: Options, side: str | None, tactic: str | None, gone: bool | None
) -> Reply:
    sheet = subject(ctx, typed)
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
        changes.append(set_tactic(naming.placed(ctx, sheet), cast(Tactic, tactic)))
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
    """Returns the change in public words. For a player's character, any tactic but manual is autopilot."""
    if combatant.sheet.is_npc:
        combatant.tactic = tactic
        return "tactic changed"
    combatant.tactic, combatant.while_away = None if tactic == "manual" else tactic, False
    return "on autopilot until the player's next order" if combatant.tactic else "off autopilot"


def remove(ctx: CommandContext, sheet: Sheet) -> Reply:
    roster.remove(ctx.scene, naming.placed(ctx, sheet))
    return Reply(f"{bold(sheet.name)} is out of the fight.")


def pause(ctx: CommandContext) -> Reply:
    rounds.pause(ctx.scene)
    return Reply("Paused. The clock is stopped, and orders will be kept.")


def resume(ctx: CommandContext) -> Reply:
    rounds.resume(ctx.scene)
    return Reply("Resumed, with the time that was left.")


def ruling(ctx: CommandContext, typed: str | None, options: Options) -> Reply:
    if not ctx.game.rule(ctx.scene, naming.scene_of(ctx).find_combatant(typed) if typed else None, options):
        return Reply(DONE)
    in_force = [f"- {plain(one)}" for one in ctx.game.rulings(ctx.scene.live)]
    replace = Button("Replace the earlier ruling", ctx.latest.at.then("reruled", _rulings_mark(ctx)))
    return Reply("\n".join([f"{DONE} **It adds to an earlier ruling.** In force now:", *in_force]), [[replace]])


def _rulings_mark(ctx: CommandContext) -> str:
    return digest("\n".join(ctx.game.rulings(ctx.scene.live)))


def replace_ruling(ctx: CommandContext, mark: str) -> Reply:
    if mark != _rulings_mark(ctx):
        raise Refused("The rulings have changed since. /gm ruling with clear:true lifts the old as it gives a new one.")
    ctx.game.replace_ruling(ctx.scene)
    ctx.describe("the replacing of a ruling")
    return Reply("Replaced, and announced.")


def surprise(ctx: CommandContext, typed: str) -> Reply:
    scene = naming.scene_of(ctx)
    victims = scene.find_combatants(typed) if scene.begun else []
    if not victims or not all(scene.is_up(victim) for victim in victims):
        raise Refused("Name those who are surprised, with commas between. They must be still standing.")
    for victim in victims:
        ctx.game.surprise(scene, victim)
    scene.tell(events.Surprised([victim.name for victim in victims]))
    return Reply(DONE)


def hazard(ctx: CommandContext, typed: str, text: str | None, options: Options) -> Handled:
    sheet = subject(ctx, typed)
    if prose := clean_prose(text):
        ctx.scene.tell(table_events.Said(prose, ctx.user, ctx.request.user_name))
    ctx.game.hazard(ctx.scene, sheet, options)
    # Even one that did no harm was posted, so undo must not pass over it.
    return Handled(Reply(DONE), undo_step="always")


def say(ctx: CommandContext, text: str) -> Reply:
    if not (prose := clean_prose(text)):
        raise Refused("Give me something to say, in the text option.")
    ctx.scene.tell(table_events.Said(prose, ctx.user, ctx.request.user_name))
    return Reply("Said.")


def pass_time(ctx: CommandContext, span: Span, who: str | None, game_options: Options) -> Handled:
    chosen = naming.scene_of(ctx).find_several(who)
    # They are the keywords of the rule set's `rest`.
    flags = {name: bool(value) for name, value in game_options.items()}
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
