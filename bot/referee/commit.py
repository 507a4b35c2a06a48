"""Storing a command: its changes, its record, its posts and its fight's deadline."""

from msgspec import Raw

from bot.referee import patches, pruning
from bot.referee.context import CommandContext
from bot.referee.documents import CharacterRecord, digest, encode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.plugins import Told
from bot.referee.request import Handled
from bot.referee.timing import clock
from bot.referee.undo_data import Change, Turn, Undo
from bot.store.queries import deadlines, games, log, outbox
from bot.store.tables import FORMAT


def has_changed_fight(ctx: CommandContext) -> bool:
    row = ctx.open.rows.fight
    return ctx.fight_record is not None and (row is None or ctx.fight_record.state != row.state)


async def commit(ctx: CommandContext, handled: Handled, told: Told, *, changed_fight: bool) -> None:
    """Store whatever differs from the rows. `changed_fight` is whether the handler did, before the fight played on."""
    if ctx.open.was_live and not ctx.scene.has_live_fight:
        await pruning.note_finished(ctx)
    changes, notes = [*await _store_campaign(ctx), *await _store_cast(ctx)], ctx.undo_notes.json
    changed = changed_fight or bool(changes or ctx.dice.faces or ctx.open.checkpoints) or notes != "{}"
    undo = None
    if handled.undo_step == "always" or (handled.undo_step == "if changed" and changed):
        undo = Undo(changes=changes, strikes=handled.strikes, own_events=told.own_events, notes=Raw(notes))
        undo.lore = ctx.open.new_lore
    if ctx.fight_record:
        await _store_fight(ctx, ctx.fight_record, undo)
        await _store_deadline(ctx, ctx.fight_record)
    if undo or ctx.scene.events:
        await _store_record(ctx, handled, told, undo)
    if posts := [(channel, post.replaces or post.mark, encode(post)) for channel, post in ctx.posts]:
        await outbox.add(ctx.connection, ctx.campaign_id, ctx.request.guild, ctx.now, posts)
    ctx.outcome.events, ctx.outcome.posted_in = ctx.scene.events, sorted({channel for channel, _ in ctx.posts})


async def _store_campaign(ctx: CommandContext) -> list[Change]:
    row, body, notes = ctx.open.rows.campaign, ctx.open.settings.json, ctx.open.notes.json
    if (body, notes) != (row.body, row.staff):
        await games.update_campaign(ctx.connection, row.id, body, notes)
    return [Change("campaign", row.id, row.body, digest(body))] if body != row.body else []


async def _store_cast(ctx: CommandContext) -> list[Change]:
    scene, rows = ctx.scene, ctx.open.cast_rows
    bodies = {key: encode(CharacterRecord(sheet=raw(sheet), retired=True)) for key, sheet in ctx.retired.items()}
    for key, sheet in scene.cast.items():
        place = scene.place_of(sheet)
        if place:
            # Other channels find the character by these.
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
    return [
        Change("character", key, rows[key].body if key in rows else None, digest(body)) for key, body in changed.items()
    ]


async def _store_fight(ctx: CommandContext, record: FightRecord, undo: Undo | None) -> None:
    row, request = ctx.open.rows.fight, ctx.request
    pruning.forget_removed(record)
    state, notes, live = record.state, record.notes.json, ctx.scene.has_live_fight
    if row is None or row.id != record.id:
        await games.clear_channel(ctx.connection, ctx.campaign_id, request.channel)
        place = {"guild_id": request.guild, "channel_id": request.channel, "home_id": request.home}
        values = {"id": record.id, "campaign_id": ctx.campaign_id, "state": state, "office": notes, "live": live}
        await games.add_fight(ctx.connection, latest_in=request.channel, **place, **values)
        return
    if state != row.state or ctx.open.has_undone:
        earlier = record.unrecorded_changes
        _record_undo_patch(ctx, record, row.state, state, undo)
        state = state if record.unrecorded_changes == earlier else record.state
    if (state, notes) != (row.state, row.office):
        await games.update_fight(ctx.connection, record.id, format=FORMAT, state=state, office=notes, live=live)


def _record_undo_patch(ctx: CommandContext, record: FightRecord, before: str, after: str, undo: Undo | None) -> None:
    """Note the patch that restores the fight to its state before this command.

    It goes in `undo`. For a command that cannot be undone it goes in the fight's `unrecorded_changes` instead.
    """
    now = patches.of_state(after)
    if undo is None:
        patch = patches.between(now, ctx.open.after_last_step())
        record.unrecorded_changes = patch if patch.put or patch.drop else None
        return
    was = patches.of_state(before)
    undo.patch, undo.unrecorded_changes = patches.between(now, was), record.unrecorded_changes
    record.unrecorded_changes, last = None, patches.fight_only(was)
    for point in ctx.open.checkpoints:
        pieces = patches.of_fight(point.fight)
        turn_patch, last = raw(patches.between(last, pieces)), pieces
        undo.turns.append(Turn(point.events, point.round, point.actor, point.ordered, turn_patch, point.lore))


async def _store_deadline(ctx: CommandContext, record: FightRecord) -> None:
    row, due_at = ctx.open.rows.fight, clock.next_due(record)
    stored = (row.due_at, row.slip) if row and row.id == record.id else (None, None)
    if not ctx.scene.has_live_fight:
        if stored != (None, None):
            await deadlines.remove(ctx.connection, record.id)
    elif stored != (due_at, 0):
        await ctx.set_deadline(clock.FIGHT, record.id, due_at)
    ctx.outcome.note_deadline(due_at)


async def _store_record(ctx: CommandContext, handled: Handled, told: Told, undo: Undo | None) -> None:
    request, fight, described, points = ctx.request, ctx.fight_in_play, ctx.description, ctx.open.checkpoints
    await log.add(
        ctx.connection,
        key=request.key,
        campaign_id=ctx.campaign_id,
        channel_id=request.channel,
        fight_id=fight.id if fight else None,
        user_id=request.user,
        at=ctx.now,
        round=ctx.open.round_before,
        label=described.label,
        kind=described.kind,
        actor=described.actor,
        privacy=described.privacy,
        played_round=points[0].round if points and described.kind != "undo" else None,
        cues=encode(described.cues),
        reply=handled.reply.text + ctx.postscript.text,
        events=encode(ctx.scene.events),
        told=encode(told.passages),
        undo=undo.packed() if undo else None,
    )
