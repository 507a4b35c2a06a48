"""The GM's buttons."""

from bot.features.characters import characters
from bot.features.gm import gm, undo, view
from bot.interactions.routes import Answers, Routes, require_live
from bot.referee.context import Desk
from bot.voice.markup import bold
from bot.voice.messages import Menu, Reply, Tap
from rules import events
from rules.refusal import Refused
from rules.state import Combatant

routes = Routes()


@routes.on("read", reads=True)
def read_order(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    require_live(desk, tap)
    return view.read_order(desk, tap.args[0])


@routes.on("resume")
def resume(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    desk.require_moment(tap)
    desk.label = "the resuming of the fight"
    return gm.resume(desk)


def _absentee(desk: Desk, tap: Tap) -> Combatant:
    require_live(desk, tap)
    desk.require_gm()
    combatant = desk.placed(desk.sheet(tap.args[0]))
    if not desk.scene.is_absent(combatant):
        raise Refused(f"The player of {combatant.name} is no longer away. /gm remove and /character give still work.")
    desk.label = f"the GM's decision about {combatant.name}"
    return combatant


@routes.on("withdraw")
def withdraw(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return gm.remove(desk, _absentee(desk, tap).sheet)


@routes.on("autopilot")
def autopilot(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    combatant = _absentee(desk, tap)
    if combatant.tactic:
        raise Refused(f"{combatant.name} is on autopilot already. /gm set tactic:manual takes that off.")
    desk.scene.tell(events.Amended(combatant.name, [gm.set_tactic(combatant, "grudge")]))
    combatant.while_away = True
    return Reply(f"{bold(combatant.name)} will fight on alone, spending nothing.")


@routes.on("handover", reads=True)
def ask_to_whom(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    combatant = _absentee(desk, tap)
    return Reply(
        f"Who is to play {bold(combatant.name)}?", menu=Menu("Choose a player", tap.then("handto", combatant.id))
    )


@routes.on("handto")
def hand_over(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return characters.hand_over(desk, _absentee(desk, tap).sheet, int(answers["choice"]))


@routes.on("scene")
def end_scene(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    desk.require_moment(tap)
    desk.require_gm()
    # A scene ends once, so this makes the button stale.
    desk.latest.office.epoch += 1
    return gm.pass_time(desk, "scene")


@routes.on("undo")
async def take_back(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return await undo.undo(desk, tap.args[0])
