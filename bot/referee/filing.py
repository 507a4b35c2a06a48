"""Finishing a command: play on, then store its state, record, posts and next deadline together."""

from bot.referee import absence, clock, posting
from bot.referee.context import Desk
from bot.referee.documents import Change, Enrolment, Presence, Undo, digest, encode, raw
from bot.referee.fight_record import Bout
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

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.was_live = desk.has_campaign and desk.scene.has_live_fight
        self.first_round = desk.scene.live.round if self.was_live else 0
        self.was_absent = desk.scene.absent if desk.has_campaign else frozenset()
        self.presence: dict[int, Presence] = {}
        if desk.has_campaign:
            absence.notice_caller(desk)
            desk.scene.gms_away = absence.gms_away(desk)
            self.presence = {user: copied(presence) for user, presence in desk.staff.presence.items()}

    async def finish(self, reply: Reply) -> Outcome:
        desk = self.desk
        outcome = Outcome(desk.call, dice=desk.cup.faces)
        if not desk.has_campaign:
            return outcome
        scene, row = desk.scene, desk.row
        worked_on_fight = desk.bout is not None and (row is None or desk.bout.state != row.state)
        bout = desk.bout if self.was_live or scene.has_live_fight else None
        pinged = await self._play_on(bout) if bout else set()
        voice = posting.narrator(desk, bout)
        told = [voice.tell(event) for event in scene.events]
        posts = posting.compose(desk, bout, voice, told, pinged, self.first_round)
        if bout and bout.fight.round and not bout.office.board_posted:
            bout.office.board_posted = True
            posts.insert(0, Post(desk.new_id(), board_of=bout.id))
        changes = [*await self._file_campaign(), *await self._file_cast()]
        moved = desk.is_a_move or worked_on_fight or bool(changes or desk.cup.faces or desk.checkpoints)
        news = bool(pinged - desk.reminded) or not all(isinstance(event, _SLIGHT) for event in scene.events)
        changes += await self._file_fight(outcome, stale=news and bout is not None)
        if scene.absent != self.was_absent:
            await games.nudge(desk.connection, desk.campaign_id, desk.call.channel, desk.now)
            outcome.due_at = desk.now
        undo = self._undo(changes, moved)
        if undo or scene.events:
            await self._record(bout, reply, told, undo)
        if posts:
            bodies = [encode(post) for post in posts]
            await outbox.add(desk.connection, desk.campaign_id, desk.call.guild, desk.call.channel, desk.now, bodies)
        outcome.posted, outcome.events = bool(posts), scene.events
        return outcome

    async def _play_on(self, bout: Bout) -> set[str]:
        desk, scene = self.desk, self.desk.scene
        scene.gms_away = absence.gms_away(desk)
        if desk.plays_on:
            if desk.call.user and scene.has_live_fight:
                bout.fight.heard = True
            rounds.advance(scene)
        if not scene.has_live_fight:
            await desk.load_cast()
            downtime.call_sick_list(scene)
        _mind_the_seal(desk, bout)
        untold = posting.is_deserted(scene.events) or bout.office.gms_untold
        if untold and bout.fight.paused and not (scene.gms_away or posting.is_deserted(scene.events)):
            scene.tell(events.Paused(deserted=True))
        bout.office.gms_untold = untold and bout.fight.paused and scene.gms_away
        pinged = clock.wind(bout, desk.campaign.calendar, desk.now) | desk.reminded
        absence.excuse_gms(desk, bout)
        return pinged

    async def _file_campaign(self) -> list[Change]:
        desk, row = self.desk, self.desk.row
        body, staff = encode(desk.campaign), encode(desk.staff)
        if row is None or (body, staff) != (row.body, row.staff):
            await games.update_campaign(desk.connection, desk.campaign_id, body, staff)
        return [Change("campaign", desk.campaign_id, row.body, digest(body))] if row and body != row.body else []

    async def _file_cast(self) -> list[Change]:
        desk, scene = self.desk, self.desk.scene
        if desk.cast_rows is None and not scene.cast:
            return []
        await desk.load_cast()
        rows = desk.cast_rows or {}
        bodies = {key: encode(Enrolment(sheet=raw(sheet), retired=True)) for key, sheet in desk.retired.items()}
        for key, sheet in scene.cast.items():
            place = scene.place_of(sheet)
            if place:
                # Other channels find her by these.
                sheet.name, sheet.player = place.name, place.sheet.player
            bodies[key] = encode(
                Enrolment(sheet=raw(sheet), fighting_in=desk.call.channel if place else scene.busy.get(key))
            )
        changed = {key: body for key, body in bodies.items() if key not in rows or body != rows[key].body}
        if updated := {key: body for key, body in changed.items() if key in rows}:
            await games.update_characters(desk.connection, updated)
        last = max((row.position for row in rows.values()), default=0)
        for position, key in enumerate((key for key in changed if key not in rows), last + 1):
            await games.add_character(desk.connection, desk.campaign_id, key, position, changed[key])
        for key in rows.keys() - bodies.keys():
            await games.erase_character(desk.connection, key)
        return [
            Change("character", key, rows[key].body if key in rows else None, digest(body))
            for key, body in changed.items()
        ]

    async def _file_fight(self, outcome: Outcome, *, stale: bool) -> list[Change]:
        desk, row, bout, call = self.desk, self.desk.row, self.desk.bout, self.desk.call
        if bout is None:
            return []
        state, office = bout.state, encode(bout.office)
        outcome.due_at = min(filter(None, (clock.next_due(bout), absence.next_return(desk))), default=None)
        values = {"state": state, "office": office, "due_at": outcome.due_at, "live": desk.scene.has_live_fight}
        if row is None or row.id != bout.id:
            await games.clear_channel(desk.connection, desk.campaign_id, call.channel)
            place = {
                "guild_id": call.guild,
                "channel_id": call.channel,
                "home_id": call.home,
                "latest_in": call.channel,
            }
            await games.add_fight(desk.connection, id=bout.id, campaign_id=desk.campaign_id, **place, **values)
            return []
        stale = stale and bout.office.board_posted
        if stale or row.slip or (state, office, outcome.due_at) != (row.state, row.office, row.due_at):
            wanted = row.board_wanted + stale
            await games.update_fight(desk.connection, bout.id, slip=0, format=FORMAT, board_wanted=wanted, **values)
        outcome.board = bout.id if stale else None
        # Only its own channel changes a fight, so there is no need of a digest.
        return [Change("fight", bout.id, row.state, "")] if state != row.state else []

    def _undo(self, changes: list[Change], moved: bool) -> Undo | None:
        desk = self.desk
        now = desk.staff.presence
        presence = {
            user: (self.presence.get(user), now.get(user))
            for user in self.presence.keys() | now.keys()
            if self.presence.get(user) != now.get(user)
        }
        if not desk.can_be_undone or not (moved or presence):
            return None
        return Undo(changes=changes, presence=presence, checkpoints=desk.checkpoints, strikes=desk.strikes)

    async def _record(self, bout: Bout | None, reply: Reply, told: list[str], undo: Undo | None) -> None:
        desk, call = self.desk, self.desk.call
        label = desk.label
        if desk.checkpoints and not desk.strikes:
            label += f", and what followed in round {desk.checkpoints[0].round}"
        await log.add(
            desk.connection,
            key=call.key,
            campaign_id=desk.campaign_id,
            channel_id=call.channel,
            fight_id=bout.id if bout else None,
            user_id=call.user,
            at=desk.now,
            round=self.first_round,
            label=label,
            reply=reply.text,
            events=encode(desk.scene.events),
            told=encode(told),
            undo=undo.packed() if undo else None,
        )


def _mind_the_seal(desk: Desk, bout: Bout) -> None:
    """A live fight has a secret seed, and a finished one has shown it. A fight brought back by undo gets a new one."""
    seeds = bout.office.seeds
    sealed = seeds[-1] if seeds and not seeds[-1].shown else None
    if desk.scene.has_live_fight and sealed is None:
        seeds.append(desk.luck.new_seed(f"{desk.call.channel} {bout.office.number} {len(seeds)}"))
        desk.scene.tell(table_events.Sealed(seeds[-1].hash))
    elif sealed and not desk.scene.has_live_fight:
        sealed.shown = True
        desk.scene.tell(table_events.Unsealed(sealed.secret, sealed.rolls))
