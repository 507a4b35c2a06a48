"""Storing a command: its changes, its record, its posts and the next deadline, in the one transaction."""

from dataclasses import dataclass, field

from bot.referee import absence, patches, pruning
from bot.referee.context import CommandContext
from bot.referee.documents import Change, CharacterRecord, Presence, Turn, Undo, digest, encode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.posting.compose import Posting
from bot.referee.request import Handled, Outcome
from bot.referee.timing import clock
from bot.store.queries import called_rolls, games, log, outbox, portraits
from bot.store.tables import FORMAT
from bot.voice.table_events import Rewound, Undone
from rules.state import copied

WHAT_FOLLOWED = ", and what followed in round "


@dataclass
class Before:
    """How things stood before the handler ran."""

    was_live: bool = False
    round: int = 0
    absent: frozenset[int] = frozenset()
    presence: dict[int, Presence] = field(default_factory=dict)
    # The ids of those who were standing.
    up: frozenset[str] = frozenset()


def begin(ctx: CommandContext) -> Before:
    """Note how things stand. The caller's own return is not among what undo takes back."""
    if not ctx.has_campaign:
        return Before()
    scene, absent = ctx.scene, ctx.scene.absent
    absence.notice_caller(ctx)
    scene.gms_away = absence.gms_away(ctx)
    presence = {user: copied(one) for user, one in ctx.people.presence.items()}
    if not scene.has_live_fight:
        return Before(absent=absent, presence=presence)
    up = frozenset(c.id for c in scene.live.present if scene.is_up(c))
    return Before(True, scene.live.round, absent, presence, up)


def fight_touched(ctx: CommandContext, before: Before) -> FightRecord | None:
    """The channel's fight, unless it was over before the command and still is."""
    return ctx.fight_record if before.was_live or ctx.scene.has_live_fight else None


def has_changed_fight(ctx: CommandContext) -> bool:
    row = ctx.rows.fight if ctx.rows else None
    return ctx.fight_record is not None and (row is None or ctx.fight_record.state != row.state)


async def commit(
    ctx: CommandContext, before: Before, handled: Handled, posting: Posting, *, changed_fight: bool, own_events: int
) -> Outcome:
    """`changed_fight` is whether the handler itself did, before the fight played on."""
    scene, request = ctx.scene, ctx.request
    outcome = Outcome(request, dice=ctx.dice.faces, events=scene.events)
    if before.was_live and not scene.has_live_fight:
        await pruning.note_finished(ctx)
    changes = [*await _store_campaign(ctx), *await _store_cast(ctx)]
    undo = Undo(
        changes=changes,
        presence=_presence_changes(ctx, before),
        strikes=handled.strikes,
        own_events=own_events,
        lore=ctx.new_lore,
    )
    changed = changed_fight or bool(changes or ctx.dice.faces or ctx.checkpoints or undo.presence)
    is_step = handled.undo_step == "always" or (handled.undo_step == "if changed" and changed)
    await _store_fight(ctx, outcome, undo if is_step else None, stale=posting.board_is_stale)
    if scene.absent != before.absent:
        await games.nudge(ctx.connection, ctx.campaign_id, request.channel, ctx.now)
        await called_rolls.wake_open(ctx.connection, ctx.campaign_id, ctx.now)
        outcome.due_at = ctx.now
    is_undo = any(isinstance(event, Undone | Rewound) for event in scene.events)
    if is_undo and await called_rolls.wake_undone(ctx.connection, ctx.campaign_id, request.channel, ctx.now):
        outcome.due_at = ctx.now
    outcome.due_at = min(filter(None, (outcome.due_at, handled.due_at)), default=None)

    if is_step or scene.events:
        await _store_record(ctx, before, handled, posting.told, undo if is_step else None)
    for channel, posts in {request.channel: posting.posts, **handled.elsewhere}.items():
        if posts:
            await outbox.add(ctx.connection, ctx.campaign_id, request.guild, channel, ctx.now, list(map(encode, posts)))
            outcome.posted_in.append(channel)
    return outcome


async def _store_campaign(ctx: CommandContext) -> list[Change]:
    row = ctx.rows.campaign if ctx.rows else None
    body, people = encode(ctx.campaign), encode(ctx.people)
    if row is None or (body, people) != (row.body, row.staff):
        await games.update_campaign(ctx.connection, ctx.campaign_id, body, people)
    return [Change("campaign", ctx.campaign_id, row.body, digest(body))] if row and body != row.body else []


async def _store_cast(ctx: CommandContext) -> list[Change]:
    scene = ctx.scene
    rows = ctx.cast_rows
    bodies = {key: encode(CharacterRecord(sheet=raw(sheet), retired=True)) for key, sheet in ctx.retired.items()}
    for key, sheet in scene.cast.items():
        place = scene.place_of(sheet)
        if place:
            # Other channels find her by these.
            sheet.name, sheet.player = place.name, place.sheet.player
        bodies[key] = encode(
            CharacterRecord(sheet=raw(sheet), fighting_in=ctx.request.channel if place else scene.busy.get(key))
        )
    changed = {key: body for key, body in bodies.items() if key not in rows or body != rows[key].body}
    if updated := {key: body for key, body in changed.items() if key in rows}:
        await games.update_characters(ctx.connection, updated)
    last = max((row.position for row in rows.values()), default=0)
    for position, key in enumerate((key for key in changed if key not in rows), last + 1):
        await games.add_character(ctx.connection, ctx.campaign_id, key, position, changed[key])
    for key in rows.keys() - bodies.keys():
        await games.erase_character(ctx.connection, key)
        # An NPC whose keeping is undone is still in the fight.
        if not (scene.fight and (place := scene.fight.get(key)) and place.sheet.is_npc):
            await portraits.remove(ctx.connection, key)
    return [
        Change("character", key, rows[key].body if key in rows else None, digest(body)) for key, body in changed.items()
    ]


async def _store_fight(ctx: CommandContext, outcome: Outcome, undo: Undo | None, *, stale: bool) -> None:
    """The way back is added to `undo`. `stale` is whether the board needs an edit."""
    row, record, request = ctx.rows.fight if ctx.rows else None, ctx.fight_record, ctx.request
    if record is None:
        return
    pruning.forget_removed(record)
    state = record.state
    if row and row.id == record.id and (state != row.state or ctx.undone_to):
        _note_way_back(ctx, record, row.state, state, undo)
        state = record.state
    bookkeeping = encode(record.bookkeeping)
    outcome.due_at = min(filter(None, (clock.next_due(record), absence.next_return(ctx))), default=None)
    values = {"state": state, "office": bookkeeping, "due_at": outcome.due_at, "live": ctx.scene.has_live_fight}
    if row is None or row.id != record.id:
        await games.clear_channel(ctx.connection, ctx.campaign_id, request.channel)
        place = {"guild_id": request.guild, "channel_id": request.channel, "home_id": request.home}
        await games.add_fight(
            ctx.connection, id=record.id, campaign_id=ctx.campaign_id, latest_in=request.channel, **place, **values
        )
        return
    stale = stale and record.bookkeeping.board_posted
    if stale or row.slip or (state, bookkeeping, outcome.due_at) != (row.state, row.office, row.due_at):
        wanted = row.board_wanted + 1 if stale else row.board_wanted
        await games.update_fight(ctx.connection, record.id, slip=0, format=FORMAT, board_wanted=wanted, **values)
    outcome.board = record.id if stale else None


def _note_way_back(ctx: CommandContext, record: FightRecord, stored: str, state: str, undo: Undo | None) -> None:
    """Only its own channel changes a fight, so each step's patch can start from what the step left."""
    now = patches.of_state(state)
    if undo is None:
        drift = patches.between(now, ctx.after_last_step())
        record.drift = drift if drift.put or drift.drop else None
        return
    was = patches.of_state(stored)
    undo.patch, undo.drift, record.drift = patches.between(now, was), record.drift, None
    last = patches.fight_only(was)
    for point in ctx.checkpoints:
        pieces = patches.of_fight(point.fight)
        patch, last = raw(patches.between(last, pieces)), pieces
        undo.turns.append(Turn(point.events, point.round, point.actor, point.ordered, patch, point.lore))


def _presence_changes(ctx: CommandContext, before: Before) -> dict[int, tuple[Presence | None, Presence | None]]:
    was, now = before.presence, ctx.people.presence
    return {user: (was.get(user), now.get(user)) for user in was.keys() | now.keys() if was.get(user) != now.get(user)}


async def _store_record(
    ctx: CommandContext, before: Before, handled: Handled, told: list[str], undo: Undo | None
) -> None:
    request, record, label = ctx.request, fight_touched(ctx, before), ctx.label
    if ctx.checkpoints and not handled.strikes:
        label += f"{WHAT_FOLLOWED}{ctx.checkpoints[0].round}"
    await log.add(
        ctx.connection,
        key=request.key,
        campaign_id=ctx.campaign_id,
        channel_id=request.channel,
        fight_id=record.id if record else None,
        user_id=request.user,
        at=ctx.now,
        round=before.round,
        label=label,
        reply=handled.reply.text,
        events=encode(ctx.scene.events),
        told=encode(told),
        undo=undo.packed() if undo else None,
    )
