"""Opening, filling, beginning, moving and ending a fight."""

from collections.abc import Iterable, Mapping

from bot import durations
from bot.features.campaigns import campaigns
from bot.features.characters import templates
from bot.referee import clock
from bot.referee.context import Desk
from bot.referee.documents import Office
from bot.referee.fight_record import Bout, open_row
from bot.store.queries import games
from bot.voice import table_events
from bot.voice.markup import bold
from bot.voice.messages import Reply
from bot.voice.narration import terms
from rules import events, names, roster, rounds
from rules.options import Options
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.state import Pace, Sheet, Tactic

UNNAMED = "A Difference of Opinion"


def _require_room(desk: Desk) -> None:
    if desk.scene.has_live_fight:
        raise Refused("This channel already has a fight. End it with /fight end, or open a thread for another.")


async def start(desk: Desk, name: str | None, pace: Pace, deadline: str, options: Options) -> Reply:
    founding = not desk.has_campaign
    if founding:
        await campaigns.found(desk, await campaigns.unused_name(desk, "Term"))
    desk.require_gm()
    _require_room(desk)
    fight = desk.game.fight_type(name=names.clean_name(name or UNNAMED), pace=pace)
    desk.game.set_up(fight, options)
    number = desk.bout.office.number + 1 if desk.bout else 1
    desk.take_up(Bout(desk.new_id(), fight, durations.parse_deadline(deadline), Office(number=number)))
    desk.can_be_undone = False
    desk.scene.tell(table_events.Opened(fight.name, pace, desk.latest.deadline, desk.user))
    made = f" I have made this channel a {desk.game.title} campaign, with you as its GM." * founding
    return Reply(f"The lobby is open.{made}")


def join(desk: Desk, typed: str | None, side: str | None) -> Reply:
    scene = desk.scene
    own = [sheet for sheet in scene.everyone() if sheet.player == desk.user]
    free = [sheet for sheet in own if not scene.place_of(sheet) and sheet.id not in scene.busy]
    return enter(desk, free[0] if typed is None and len(free) == 1 else desk.character(typed), side)


def enter(desk: Desk, sheet: Sheet, side: str | None = None) -> Reply:
    fight = desk.scene.live
    if (earlier := fight.get(sheet.id)) and earlier.removed and fight.under_way and not desk.is_gm:
        raise Refused(f"The GM took {sheet.name} out of this fight. Ask the GM to bring that character back in.")
    roster.join(desk.scene, sheet, side)
    desk.label = f"the joining of {sheet.name}"
    return Reply(f"{bold(sheet.name)} is in.")


def leave(desk: Desk, typed: str | None) -> Reply:
    combatant = desk.actor(typed)
    if combatant.gone:
        raise Refused(f"{combatant.name} has left already, and is free for another fight when this one ends.")
    if desk.scene.live.under_way:
        raise Refused("The fight has begun, and nobody simply leaves. Use /flee, or /away if you cannot play.")
    roster.remove(desk.scene, combatant)
    return Reply(f"{bold(combatant.name)} is out of it.")


def add_npcs(desk: Desk, name: str, options: Options, count: int, tactic: Tactic | None, side: str | None) -> Reply:
    """With no options, the name of a saved template means that template."""
    desk.require_gm()
    if not options and any(names.fold(saved) == names.fold(name) for saved in desk.campaign.templates):
        return use_template(desk, name, count, tactic, side)
    model = desk.game.make("", names.clean_name(name), None, options)
    roster.add_npcs(desk.scene, model, count, tactic, side)
    return Reply(f"Added: {bold(model.name)}{f' × {count}' * (count > 1)}, with the {tactic or 'grudge'} tactic.")


def use_template(desk: Desk, typed: str, count: int, tactic: Tactic | None, side: str | None) -> Reply:
    desk.require_gm()
    model, saved_tactic = templates.template_named(desk, typed)
    roster.add_npcs(desk.scene, model, count, tactic or saved_tactic, side, renumber=True)
    return Reply(f"Added from the template {bold(model.name)}.")


def begin(desk: Desk, started_by: str | None, jump: bool, surprised: str | None, order: str | None) -> Reply:
    desk.require_gm()
    scene = desk.scene
    starter = scene.find_combatant(started_by) if started_by else None
    rounds.begin(scene, Opening(starter, jump, scene.find_combatants(surprised), scene.find_combatants(order)))
    return Reply("The fight has begun.")


def end(desk: Desk, winner: str | None) -> Reply:
    desk.require_gm()
    roster.end(desk.scene, roster.winner_named(desk.scene, winner), by_gm=True)
    return Reply("The fight is over. /gm undo takes that back.")


def change_pace(desk: Desk, pace: Pace | None, deadline: str | None, hold: bool | None, options: Options) -> Reply:
    desk.require_gm()
    fight, bout = desk.scene.live, desk.latest
    changes = [f"{name.replace('-', ' ')} {'on' if value else 'off'}" for name, value in options.items()]
    desk.game.set_up(fight, options)
    if pace or deadline:
        fight.pace = pace or fight.pace
        bout.deadline = durations.parse_deadline(deadline) if deadline else bout.deadline
        clock.start_afresh(bout)
        changes.append(terms(fight.pace, bout.deadline))
    if hold is not None:
        # A round that is already being resolved is not stopped half way.
        fight.hold_rounds, fight.released = hold, fight.released or (fight.phase == "resolve" and bool(hold))
        changes.append("each round waits for the GM to release it" if hold else "rounds are no longer held")
    if not changes:
        raise Refused("Say what to change: the pace, the deadline, or whether rounds are held.")
    desk.scene.tell(events.Amended(None, changes))
    return Reply("Changed, and announced.")


async def elsewhere(desk: Desk) -> dict[str, games.AnyRow]:
    """The campaign's live fights in other channels, by a name that tells them apart."""
    found: dict[str, games.AnyRow] = {}
    for row in await games.live_fights(desk.connection, desk.call.guild):
        if row.campaign == desk.campaign_id and row.channel_id != desk.call.channel:
            name = open_row(row)[2].fight.name
            found[f"{name} ({row.id[:4]})" if name in found else name] = row
    return found


async def move_here(desk: Desk, typed: str) -> Reply:
    desk.require_gm()
    _require_room(desk)
    fights = await elsewhere(desk)
    row = fights[names.pick_word(typed, fights, "fight elsewhere in this campaign")]
    await games.move_fight(desk.connection, row, desk.call.channel, desk.call.home)
    await desk.load()
    await desk.load_cast()
    bout = desk.latest
    for combatant in bout.fight.present:
        desk.scene.busy.pop(combatant.id, None)
    bout.office.board_posted = desk.can_be_undone = False
    clock.start_afresh(bout)
    desk.scene.tell(table_events.Announced(f"{bout.fight.name} goes on here. Do bring your things."))
    return Reply("The fight is here now. Nothing from before the move can be undone.")


async def names_elsewhere(desk: Desk, filled: Mapping[str, str]) -> Iterable[str]:
    return await elsewhere(desk) if desk.is_gm else []
