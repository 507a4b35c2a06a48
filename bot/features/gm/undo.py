"""Taking back the latest command, or going back to just before one action."""

from bot.referee import clock
from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.referee.documents import AnyFight, Campaign, Change, Checkpoint, FightState, Undo, decode, digest
from bot.referee.posting.narrating import recall
from bot.referee.request import Handled
from bot.store.queries import log
from bot.store.rows import UndoRow
from bot.voice import table_events
from bot.voice.markup import plain
from bot.voice.messages import Reply
from rules.asks import open_asks
from rules.names import fold, pick
from rules.refusal import Refused
from rules.state import Order, Sheet

# How many commands back an action is looked for.
REACH = 300


async def undo(ctx: CommandContext, only: str | None = None) -> Handled:
    """`only` is the digest of the key of the command that an Undo button belongs to."""
    require_gm(ctx)
    found = await log.undoable(ctx.connection, ctx.campaign_id, ctx.request.channel, 1)
    if only and not (found and digest(found[0].key) == only):
        raise Refused("That is no longer the latest change here. /gm undo goes back one step at a time.")
    if not found:
        raise Refused("There is nothing to undo here: undo goes back to the start of the channel's latest fight.")
    record = found[0]
    steps = Undo.unpacked(record.undo)
    rows = _rows(ctx)
    for change in steps.changes:
        if change.kind == "character":
            _restore_character(ctx, change, rows)
        elif change.kind == "campaign":
            _restore_campaign(ctx, change)
        else:
            stored = decode(change.before or "", FightState)
            ctx.latest.deadline, ctx.latest.memory = stored.deadline, stored.memory
            _restore_fight(ctx, decode(stored.fight, ctx.game.fight_type))
    _check_names(ctx)
    for player, (before, after) in steps.presence.items():
        if ctx.people.presence.get(player) == after:
            ctx.people.presence.pop(player, None)
            ctx.people.presence.update({player: before} if before else {})
    ctx.scene.absent = ctx.people.absent(ctx.now)
    if ctx.scene.has_live_fight:
        # People may have come and gone since. If that leaves nobody to ask, the old deadline's work is still to do.
        ctx.scene.live.asks = open_asks(ctx.scene) or ctx.scene.live.asks
    await log.amend(ctx.connection, record.id, undo=None, struck_from=0)
    for struck, earlier in steps.strikes.items():
        await log.amend(ctx.connection, struck, struck_from=earlier)
    ctx.scene.tell(table_events.Undone(record.label))
    reply = Reply(f"Taken back: {plain(record.label)}.")
    return Handled(reply, undo_step="never", plays_on=False)


def _rows(ctx: CommandContext) -> dict[str, str | None]:
    return {key: row.body for key, row in ctx.cast_rows.items()}


def _changed_elsewhere(what: str, channel: int | None = None) -> Refused:
    advice = "Undo that first, where it happened, or put things right with /gm set."
    return Refused(f"I cannot go back: {what} in another channel since. {advice}", channel=channel)


def _restore_character(ctx: CommandContext, change: Change, rows: dict[str, str | None]) -> None:
    if digest(rows.get(change.id)) != change.after:
        sheet = ctx.scene.cast.get(change.id) or ctx.retired.get(change.id)
        channel = ctx.scene.busy.get(change.id)
        how = "has joined a fight" if channel else "has been changed"
        raise _changed_elsewhere(f"{sheet.name if sheet else 'a character'} {how}", channel)
    rows[change.id] = change.before
    ctx.set_character(change.id, change.before)


def _restore_campaign(ctx: CommandContext, change: Change) -> None:
    if ctx.rows is None or digest(ctx.rows.campaign.body) != change.after:
        raise _changed_elsewhere("the campaign's settings have been changed")
    before = decode(change.before or "", Campaign)
    for name in before.__struct_fields__:
        setattr(ctx.campaign, name, getattr(before, name))


def _restore_fight(ctx: CommandContext, fight: AnyFight) -> None:
    record = ctx.latest
    record.fight = ctx.scene.fight = fight
    record.bookkeeping.epoch += 1
    clock.start_afresh(record)


def _check_names(ctx: CommandContext) -> None:
    seen: set[str] = set()
    for sheet in ctx.scene.cast.values():
        if fold(sheet.name) in seen:
            raise _changed_elsewhere(f"the name {sheet.name} has been taken")
        seen.add(fold(sheet.name))


async def rewind(ctx: CommandContext, typed: str, round_: int | None) -> Handled:
    require_gm(ctx)
    now = ctx.latest.fight
    actor = pick(typed, now.combatants, lambda c: c.name, "combatant")
    walked: list[tuple[UndoRow, Undo]] = []
    # The turns taken since, the newest first.
    later: list[Checkpoint] = []
    for record in await log.undoable(ctx.connection, ctx.campaign_id, ctx.request.channel, REACH):
        walked.append((record, steps := Undo.unpacked(record.undo)))
        for point in reversed(steps.checkpoints):
            if record.struck_from is not None and point.events >= record.struck_from:
                continue
            if point.actor == actor.id and round_ in (None, point.round):
                return await _go_back(ctx, point, walked, later)
            later.append(point)
    when = f"in round {round_}" if round_ else "in this fight"
    raise Refused(f"I find no turn of {actor.name} {when} to go back to. /fight log shows who acted when.")


async def _go_back(
    ctx: CommandContext, point: Checkpoint, walked: list[tuple[UndoRow, Undo]], later: list[Checkpoint]
) -> Handled:
    now = ctx.latest.fight
    fight: AnyFight = decode(point.fight, ctx.game.fight_type)
    involved = _involved({c.id for c in (*now.combatants, *fight.combatants)}, [steps for _, steps in walked])
    rows, strikes = _rows(ctx), {}
    for record, steps in walked:
        for change in steps.changes:
            if change.kind == "character" and change.id in involved and change.before:
                _restore_character(ctx, change, rows)
        struck_from = point.events if record is walked[-1][0] else 0
        if record.fight_id or any(change.id in involved for change in steps.changes):
            strikes[record.id] = record.struck_from
            await log.amend(ctx.connection, record.id, struck_from=struck_from)
    # The command that led up to the action may itself have removed someone, and that stands.
    for combatant in fight.combatants:
        if combatant.removed and (kept := now.get(combatant.id)) and kept.removed and combatant.id in ctx.cast_rows:
            ctx.set_character(combatant.id, _rows(ctx)[combatant.id])
    _check_names(ctx)
    _keep_orders(ctx, fight, now, later)
    await _restore_memory(ctx, point, *walked[-1])
    fight.paused = True
    _restore_fight(ctx, fight)
    name = fight[point.actor].name
    ctx.label = f"the going back to the turn of {name}"
    ctx.scene.tell(table_events.Rewound(name, point.round))
    reply = Reply("Gone back, and paused. Put things right with /gm ruling, /gm set or a new order, then /gm resume.")
    return Handled(reply, strikes=strikes)


async def _restore_memory(ctx: CommandContext, point: Checkpoint, record: UndoRow, steps: Undo) -> None:
    """The narrator's memory as it was before that command, and then what she saw of it up to the action."""
    before = next(change.before for change in steps.changes if change.kind == "fight")
    ctx.latest.memory = decode(before or "", FightState).memory
    stored = next(row.events for row in await log.of_fight(ctx.connection, ctx.latest.id) if row.id == record.id)
    points = steps.checkpoints[: steps.checkpoints.index(point) + 1]
    recall(ctx, ctx.latest.memory, ctx.catalogue.events.decode(stored), points)


def _involved(fighters: set[str], walked: list[Undo]) -> set[str]:
    """A command is taken back whole, so a medic who treated a fighter afterwards gets back what she spent."""
    changed = [{change.id for change in steps.changes if change.kind == "character"} for steps in walked]
    while more := {who for together in changed if together & fighters for who in together} - fighters:
        fighters = fighters | more
    return fighters


def _keep_choices(ctx: CommandContext, sheet: Sheet, now: AnyFight) -> None:
    """Who plays her, and her standing orders, stay as they are now."""
    if (current := now.get(sheet.id)) is None:
        return
    sheet.player = current.sheet.player
    ctx.game.keep_habits(sheet, current.sheet)
    if now.phase != "over":
        keep, sheet.standing = sheet.standing.keep, current.sheet.standing
        # It ended only because its target fell, and that may be what is taken back.
        if keep and not ((target := now.get(keep.target)) and ctx.scene.is_up(target)):
            sheet.standing.keep = sheet.standing.keep or keep


def _keep_orders(ctx: CommandContext, fight: AnyFight, now: AnyFight, later: list[Checkpoint]) -> None:
    """Orders given since, for that round or the next, need not be given again."""
    given: dict[tuple[str, int], Order] = {}
    for state in (*(decode(point.fight, ctx.game.fight_type) for point in reversed(later)), now):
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
        _keep_choices(ctx, c.sheet, now)
    fight.serial = max(fight.serial, now.serial)
