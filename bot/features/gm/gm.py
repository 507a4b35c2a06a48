"""The GM's desk, for any game."""

from typing import cast

from bot.referee.context import Desk
from bot.referee.documents import digest
from bot.voice import table_events
from bot.voice.markup import bold, names
from bot.voice.messages import Button, Reply, Tap
from rules import downtime, events, orders, roster, rounds
from rules.names import clean_prose, pick_several
from rules.options import Options
from rules.refusal import Refused
from rules.state import Combatant, Judgement, Sheet, Span, Tactic

DONE = "Done, and announced."


def subject(desk: Desk, typed: str) -> Sheet:
    desk.require_gm()
    sheet = desk.scene.at_hand(desk.find(typed))
    desk.label = f"{desk.label} for {sheet.name}"
    return sheet


def correct(desk: Desk, typed: str, options: Options, side: str | None, tactic: str | None, gone: bool | None) -> Reply:
    sheet = subject(desk, typed)
    if not options and side is None and tactic is None and gone is None:
        raise Refused("Say what to set, in one of the options. /gm view shows everyone as they are.")
    if options:
        desk.game.correct(desk.scene, sheet, options)
    changes = []
    if side is not None:
        desk.placed(sheet).side = roster.side_named(desk.scene, side)
        changes.append(f"now on the side of {desk.placed(sheet).side}")
    if gone is not None:
        desk.placed(sheet).gone = gone
        changes.append("gone" if gone else "back in the fight")
    if tactic is not None:
        changes.append(set_tactic(desk.placed(sheet), cast(Tactic, tactic)))
    if changes:
        desk.scene.tell(events.Amended(sheet.name, changes))
    return Reply(DONE)


def set_tactic(combatant: Combatant, tactic: Tactic) -> str:
    """Returns the change in public words. For a player's character, any tactic but manual is autopilot."""
    if combatant.sheet.is_npc:
        combatant.tactic = tactic
        return "tactic changed"
    combatant.tactic, combatant.while_away = None if tactic == "manual" else tactic, False
    return "on autopilot until the player's next order" if combatant.tactic else "off autopilot"


def remove(desk: Desk, sheet: Sheet) -> Reply:
    roster.remove(desk.scene, desk.placed(sheet))
    return Reply(f"{bold(sheet.name)} is out of the fight.")


def pause(desk: Desk) -> Reply:
    desk.require_gm()
    rounds.pause(desk.scene)
    return Reply("Paused. The clock is stopped, and orders will be kept.")


def resume(desk: Desk) -> Reply:
    desk.require_gm()
    rounds.resume(desk.scene)
    return Reply("Resumed, with the time that was left.")


def ruling(desk: Desk, typed: str | None, options: Options) -> Reply:
    desk.require_gm()
    desk.game.rule(desk.scene, desk.scene.find_combatant(typed) if typed else None, options)
    return Reply(DONE)


def surprise(desk: Desk, typed: str) -> Reply:
    desk.require_gm()
    scene = desk.scene
    victims = scene.find_combatants(typed) if scene.begun else []
    if not victims or not all(scene.is_up(victim) for victim in victims):
        raise Refused("Name those who are surprised, with commas between. They must be still standing.")
    for victim in victims:
        desk.game.surprise(scene, victim)
    scene.tell(events.Surprised([victim.name for victim in victims]))
    return Reply(DONE)


def stunt(desk: Desk, typed: str, judgement: Judgement, options: Options) -> Reply:
    orders.judge(desk.scene, desk.placed(subject(desk, typed)), judgement, options)
    return Reply("Noted. It is announced when that turn comes.")


def hazard(desk: Desk, typed: str, text: str | None, options: Options) -> Reply:
    sheet = subject(desk, typed)
    if prose := clean_prose(text):
        desk.scene.tell(table_events.Said(prose))
    desk.game.hazard(desk.scene, sheet, options)
    return Reply(DONE)


def say(desk: Desk, text: str) -> Reply:
    desk.require_gm()
    if not (prose := clean_prose(text)):
        raise Refused("Give me something to say, in the text option.")
    desk.scene.tell(table_events.Said(prose))
    return Reply("Said.")


def pass_time(desk: Desk, span: Span, matron: bool = False, who: str | None = None) -> Reply:
    desk.require_gm()
    chosen = pick_several(who, desk.scene.everyone(), lambda sheet: sheet.name, "character")
    passed = downtime.pass_time(desk.scene, span, matron=matron, who=chosen)
    desk.label, desk.is_a_move = f"the passing of time ({span})", True
    untreated = (
        f"**Left untreated:** {names(passed.untreated, most=40)}." if passed.untreated else "Nobody was left untreated."
    )
    but = f", except for {names(passed.fighting)}, who must first finish fighting" * bool(passed.fighting)
    return Reply(
        f"Time has passed{but}. {untreated}", [[Button("Undo", Tap("undo", args=(digest(desk.call.key),)), "danger")]]
    )
