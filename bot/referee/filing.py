"""Finishing a command: play on, then store its state, record, posts and next deadline together."""

from bot.referee import absence, clock, posting
from bot.referee.context import CommandContext
from bot.referee.documents import Change, CharacterRecord, Presence, Undo, digest, encode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.request import Outcome
from bot.store.queries import games, log, outbox
from bot.store.tables import FORMAT
from bot.voice import table_events
from bot.voice.messages import Post, Reply
from rules import downtime, events, rounds
from rules.state import copied

# These are not worth an edit of the board, which would all but double the requests that a brisk round costs.
_SLIGHT = (events.Declared, table_events.Reminded, table_events.Said, table_events.Announced, table_events.Enrolled)


class Filing:
    """Made before the command's work, to know how things stood."""

    def __init__(self, ctx: CommandContext) -> None:
        self.ctx = ctx
        self.was_live = ctx.has_campaign and ctx.scene.has_live_fight
        self.first_round = ctx.scene.live.round if self.was_live else 0
        self.was_absent = ctx.scene.absent if ctx.has_campaign else frozenset()
        self.presence: dict[int, Presence] = {}
        if ctx.has_campaign:
            absence.notice_caller(ctx)
            ctx.scene.gms_away = absence.gms_away(ctx)
            self.presence = {user: copied(presence) for user, presence in ctx.people.presence.items()}

    async def finish(self, reply: Reply) -> Outcome:
        ctx = self.ctx
        outcome = Outcome(ctx.request, dice=ctx.dice.faces)
        if not ctx.has_campaign:
            return outcome
        scene, row = ctx.scene, ctx.row
        worked_on_fight = ctx.fight_record is not None and (row is None or ctx.fight_record.state != row.state)
        record = ctx.fight_record if self.was_live or scene.has_live_fight else None
        pinged = await self._play_on(record) if record else set()
        voice = posting.narrator(ctx, record)
        told = [voice.tell(event) for event in scene.events]
        posts = posting.compose(ctx, record, voice, told, pinged, self.first_round)
        if record and record.fight.round and not record.bookkeeping.board_posted:
            record.bookkeeping.board_posted = True
            posts.insert(0, Post(ctx.new_id(), board_of=record.id))
        changes = [*await self._file_campaign(), *await self._file_cast()]
        moved = ctx.is_a_move or worked_on_fight or bool(changes or ctx.dice.faces or ctx.checkpoints)
        news = bool(pinged - ctx.reminded) or not all(isinstance(event, _SLIGHT) for event in scene.events)
        changes += await self._file_fight(outcome, stale=news and record is not None)
        if scene.absent != self.was_absent:
            await games.nudge(ctx.connection, ctx.campaign_id, ctx.request.channel, ctx.now)
            outcome.due_at = ctx.now
        undo = self._undo(changes, moved)
        if undo or scene.events:
            await self._record(record, reply, told, undo)
        if posts:
            bodies = [encode(post) for post in posts]
            await outbox.add(ctx.connection, ctx.campaign_id, ctx.request.guild, ctx.request.channel, ctx.now, bodies)
        outcome.posted, outcome.events = bool(posts), scene.events
        return outcome

    async def _play_on(self, record: FightRecord) -> set[str]:
        ctx, scene = self.ctx, self.ctx.scene
        scene.gms_away = absence.gms_away(ctx)
        if ctx.plays_on:
            if ctx.request.user and scene.has_live_fight:
                record.fight.heard = True
            rounds.advance(scene)
        if not scene.has_live_fight:
            await ctx.load_cast()
            downtime.call_sick_list(scene)
        _mind_the_seal(ctx, record)
        untold = posting.is_deserted(scene.events) or record.bookkeeping.gms_untold
        if untold and record.fight.paused and not (scene.gms_away or posting.is_deserted(scene.events)):
            scene.tell(events.Paused(deserted=True))
        record.bookkeeping.gms_untold = untold and record.fight.paused and scene.gms_away
        pinged = clock.set_deadlines(record, ctx.campaign.calendar, ctx.now) | ctx.reminded
        absence.excuse_gms(ctx, record)
        return pinged

    async def _file_campaign(self) -> list[Change]:
        ctx, row = self.ctx, self.ctx.row
        body, people = encode(ctx.campaign), encode(ctx.people)
        if row is None or (body, people) != (row.body, row.staff):
            await games.update_campaign(ctx.connection, ctx.campaign_id, body, people)
        return [Change("campaign", ctx.campaign_id, row.body, digest(body))] if row and body != row.body else []

    async def _file_cast(self) -> list[Change]:
        ctx, scene = self.ctx, self.ctx.scene
        if ctx.cast_rows is None and not scene.cast:
            return []
        await ctx.load_cast()
        rows = ctx.cast_rows or {}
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
        return [
            Change("character", key, rows[key].body if key in rows else None, digest(body))
            for key, body in changed.items()
        ]

    async def _file_fight(self, outcome: Outcome, *, stale: bool) -> list[Change]:
        ctx, row, record, request = self.ctx, self.ctx.row, self.ctx.fight_record, self.ctx.request
        if record is None:
            return []
        state, bookkeeping = record.state, encode(record.bookkeeping)
        outcome.due_at = min(filter(None, (clock.next_due(record), absence.next_return(ctx))), default=None)
        values = {"state": state, "office": bookkeeping, "due_at": outcome.due_at, "live": ctx.scene.has_live_fight}
        if row is None or row.id != record.id:
            await games.clear_channel(ctx.connection, ctx.campaign_id, request.channel)
            place = {
                "guild_id": request.guild,
                "channel_id": request.channel,
                "home_id": request.home,
                "latest_in": request.channel,
            }
            await games.add_fight(ctx.connection, id=record.id, campaign_id=ctx.campaign_id, **place, **values)
            return []
        stale = stale and record.bookkeeping.board_posted
        if stale or row.slip or (state, bookkeeping, outcome.due_at) != (row.state, row.office, row.due_at):
            wanted = row.board_wanted + stale
            await games.update_fight(ctx.connection, record.id, slip=0, format=FORMAT, board_wanted=wanted, **values)
        outcome.board = record.id if stale else None
        # Only its own channel changes a fight, so there is no need of a digest.
        return [Change("fight", record.id, row.state, "")] if state != row.state else []

    def _undo(self, changes: list[Change], moved: bool) -> Undo | None:
        ctx = self.ctx
        now = ctx.people.presence
        presence = {
            user: (self.presence.get(user), now.get(user))
            for user in self.presence.keys() | now.keys()
            if self.presence.get(user) != now.get(user)
        }
        if not ctx.can_be_undone or not (moved or presence):
            return None
        return Undo(changes=changes, presence=presence, checkpoints=ctx.checkpoints, strikes=ctx.strikes)

    async def _record(self, record: FightRecord | None, reply: Reply, told: list[str], undo: Undo | None) -> None:
        ctx, request = self.ctx, self.ctx.request
        label = ctx.label
        if ctx.checkpoints and not ctx.strikes:
            label += f", and what followed in round {ctx.checkpoints[0].round}"
        await log.add(
            ctx.connection,
            key=request.key,
            campaign_id=ctx.campaign_id,
            channel_id=request.channel,
            fight_id=record.id if record else None,
            user_id=request.user,
            at=ctx.now,
            round=self.first_round,
            label=label,
            reply=reply.text,
            events=encode(ctx.scene.events),
            told=encode(told),
            undo=undo.packed() if undo else None,
        )


def _mind_the_seal(ctx: CommandContext, record: FightRecord) -> None:
    """A live fight has a secret seed, and a finished one has shown it. A fight brought back by undo gets a new one."""
    seeds = record.bookkeeping.seeds
    sealed = seeds[-1] if seeds and not seeds[-1].shown else None
    if ctx.scene.has_live_fight and sealed is None:
        seeds.append(ctx.random_source.new_seed(f"{ctx.request.channel} {record.bookkeeping.number} {len(seeds)}"))
        ctx.scene.tell(table_events.Sealed(seeds[-1].hash))
    elif sealed and not ctx.scene.has_live_fight:
        sealed.shown = True
        ctx.scene.tell(table_events.Unsealed(sealed.secret, sealed.rolls))
