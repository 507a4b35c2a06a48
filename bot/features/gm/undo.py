"""Taking back the latest command, or going back to just before one action."""

from bot.referee import clock
from bot.referee.context import Desk
from bot.referee.documents import AnyFight, Campaign, Change, Checkpoint, Stored, Undo, decode, digest
from bot.store.queries import log
from bot.store.queries.games import AnyRow
from bot.voice import table_events
from bot.voice.markup import plain
from bot.voice.messages import Reply
from rules.asks import open_asks
from rules.names import fold, pick
from rules.refusal import Refused
from rules.state import Order, Sheet

# How many commands back an action is looked for.
REACH = 300


async def undo(desk: Desk, only: str | None = None) -> Reply:
    """`only` is the digest of the key of the command that an Undo button belongs to."""
    desk.require_gm()
    found = await log.undoable(desk.connection, desk.campaign_id, desk.call.channel, 1)
    if only and not (found and digest(found[0].key) == only):
        raise Refused("That is no longer the latest change here. /gm undo goes back one step at a time.")
    if not found:
        raise Refused("There is nothing to undo here: undo goes back to the start of the channel's latest fight.")
    record = found[0]
    steps = Undo.unpacked(record.undo)
    rows = _rows(desk)
    for change in steps.changes:
        if change.kind == "character":
            _restore_character(desk, change, rows)
        elif change.kind == "campaign":
            _restore_campaign(desk, change)
        else:
            stored = decode(change.before or "", Stored)
            desk.latest.deadline = stored.deadline
            _restore_fight(desk, decode(stored.fight, desk.game.fight_type))
    _check_names(desk)
    for player, (before, after) in steps.presence.items():
        if desk.staff.presence.get(player) == after:
            desk.staff.presence.pop(player, None)
            desk.staff.presence.update({player: before} if before else {})
    desk.scene.absent = desk.staff.absent(desk.now)
    if desk.scene.has_live_fight:
        # People may have come and gone since. If that leaves nobody to ask, the old deadline's work is still to do.
        desk.scene.live.asks = open_asks(desk.scene) or desk.scene.live.asks
    await log.amend(desk.connection, record.id, undo=None, struck_from=0)
    for struck, earlier in steps.strikes.items():
        await log.amend(desk.connection, struck, struck_from=earlier)
    desk.can_be_undone = desk.plays_on = False
    desk.scene.tell(table_events.Undone(record.label))
    return Reply(f"Taken back: {plain(record.label)}.")


def _rows(desk: Desk) -> dict[str, str | None]:
    return {key: row.body for key, row in (desk.cast_rows or {}).items()}


def _changed_elsewhere(what: str, channel: int | None = None) -> Refused:
    advice = "Undo that first, where it happened, or put things right with /gm set."
    return Refused(f"I cannot go back: {what} in another channel since. {advice}", channel=channel)


def _restore_character(desk: Desk, change: Change, rows: dict[str, str | None]) -> None:
    if digest(rows.get(change.id)) != change.after:
        sheet = desk.scene.cast.get(change.id) or desk.retired.get(change.id)
        channel = desk.scene.busy.get(change.id)
        how = "has joined a fight" if channel else "has been changed"
        raise _changed_elsewhere(f"{sheet.name if sheet else 'a character'} {how}", channel)
    rows[change.id] = change.before
    desk.enrol(change.id, change.before)


def _restore_campaign(desk: Desk, change: Change) -> None:
    if desk.row is None or digest(desk.row.body) != change.after:
        raise _changed_elsewhere("the campaign's settings have been changed")
    before = decode(change.before or "", Campaign)
    for name in before.__struct_fields__:
        setattr(desk.campaign, name, getattr(before, name))


def _restore_fight(desk: Desk, fight: AnyFight) -> None:
    bout = desk.latest
    bout.fight = desk.scene.fight = fight
    bout.office.epoch += 1
    clock.start_afresh(bout)


def _check_names(desk: Desk) -> None:
    seen: set[str] = set()
    for sheet in desk.scene.cast.values():
        if fold(sheet.name) in seen:
            raise _changed_elsewhere(f"the name {sheet.name} has been taken")
        seen.add(fold(sheet.name))


async def rewind(desk: Desk, typed: str, round_: int | None) -> Reply:
    desk.require_gm()
    now = desk.latest.fight
    actor = pick(typed, now.combatants, lambda c: c.name, "combatant")
    walked: list[tuple[AnyRow, Undo]] = []
    # The turns taken since, the newest first.
    later: list[Checkpoint] = []
    for record in await log.undoable(desk.connection, desk.campaign_id, desk.call.channel, REACH):
        walked.append((record, steps := Undo.unpacked(record.undo)))
        for point in reversed(steps.checkpoints):
            if record.struck_from is not None and point.events >= record.struck_from:
                continue
            if point.actor == actor.id and round_ in (None, point.round):
                return await _go_back(desk, point, walked, later)
            later.append(point)
    when = f"in round {round_}" if round_ else "in this fight"
    raise Refused(f"I find no turn of {actor.name} {when} to go back to. /fight log shows who acted when.")


async def _go_back(desk: Desk, point: Checkpoint, walked: list[tuple[AnyRow, Undo]], later: list[Checkpoint]) -> Reply:
    now = desk.latest.fight
    fight: AnyFight = decode(point.fight, desk.game.fight_type)
    involved = _involved({c.id for c in (*now.combatants, *fight.combatants)}, [steps for _, steps in walked])
    rows = _rows(desk)
    for record, steps in walked:
        for change in steps.changes:
            if change.kind == "character" and change.id in involved and change.before:
                _restore_character(desk, change, rows)
        struck_from = point.events if record is walked[-1][0] else 0
        if record.fight_id or any(change.id in involved for change in steps.changes):
            desk.strikes[record.id] = record.struck_from
            await log.amend(desk.connection, record.id, struck_from=struck_from)
    # The command that led up to the action may itself have removed someone, and that stands.
    for combatant in fight.combatants:
        if (
            combatant.removed
            and (kept := now.get(combatant.id))
            and kept.removed
            and combatant.id in (desk.cast_rows or {})
        ):
            desk.enrol(combatant.id, _rows(desk)[combatant.id])
    _check_names(desk)
    _keep_orders(desk, fight, now, later)
    fight.paused = True
    _restore_fight(desk, fight)
    name = fight[point.actor].name
    desk.label = f"the going back to the turn of {name}"
    desk.scene.tell(table_events.Rewound(name, point.round))
    return Reply("Gone back, and paused. Put things right with /gm ruling, /gm set or a new order, then /gm resume.")


def _involved(fighters: set[str], walked: list[Undo]) -> set[str]:
    """A command is taken back whole, so a medic who treated a fighter afterwards gets back what she spent."""
    changed = [{change.id for change in steps.changes if change.kind == "character"} for steps in walked]
    while more := {who for together in changed if together & fighters for who in together} - fighters:
        fighters = fighters | more
    return fighters


def _keep_choices(desk: Desk, sheet: Sheet, now: AnyFight) -> None:
    """Who plays her, and her standing orders, stay as they are now."""
    if (current := now.get(sheet.id)) is None:
        return
    sheet.player = current.sheet.player
    desk.game.keep_habits(sheet, current.sheet)
    if now.phase != "over":
        keep, sheet.standing = sheet.standing.keep, current.sheet.standing
        # It ended only because its target fell, and that may be what is taken back.
        if keep and not ((target := now.get(keep.target)) and desk.scene.is_up(target)):
            sheet.standing.keep = sheet.standing.keep or keep


def _keep_orders(desk: Desk, fight: AnyFight, now: AnyFight, later: list[Checkpoint]) -> None:
    """Orders given since, for that round or the next, need not be given again."""
    given: dict[tuple[str, int], Order] = {}
    for state in (*(decode(point.fight, desk.game.fight_type) for point in reversed(later)), now):
        for c in state.combatants:
            if c.order and c.order.source == "given":
                given[c.id, state.round + c.acted] = c.order
            if c.next_order:
                given[c.id, state.round + 1] = c.next_order
    for c in fight.present:
        usable = {r: o for (who, r), o in given.items() if who == c.id and (o.target is None or fight.get(o.target))}
        if c.acted:
            c.order = usable.get(fight.round + 1, c.order)
        else:
            c.order, c.next_order = usable.get(fight.round, c.order), usable.get(fight.round + 1)
        _keep_choices(desk, c.sheet, now)
    fight.serial = max(fight.serial, now.serial)
