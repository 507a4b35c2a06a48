"""Everything that one command works on, and who may touch what."""

import base64
import hashlib
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import clock
from bot.referee.catalogue import Catalogue
from bot.referee.dice import CommandDice, RandomSource
from bot.referee.documents import Campaign, CampaignPeople, CharacterRecord, Checkpoint, decode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.request import Request
from bot.store.queries import games
from bot.store.queries.games import AnyRow
from bot.voice.messages import ComponentId
from rules import names
from rules.games import GAMES
from rules.refusal import Refused
from rules.ruleset import RuleSet
from rules.scene import Scene
from rules.state import Combatant, Sheet

STALE = "That button belongs to an earlier moment. Use the newest post, or /fight status."


class CommandContext:
    """A command changes the desk; the referee then files whatever differs from what was loaded."""

    def __init__(
        self, connection: AsyncConnection, request: Request, now: int, random_source: RandomSource, catalogue: Catalogue
    ) -> None:
        self.connection, self.request, self.now, self.random_source = connection, request, now, random_source
        self.catalogue = catalogue
        self.dice = CommandDice(random_source)
        self.label = request.label
        self.row: AnyRow | None = None
        self.campaign_id = ""
        self.fight_record: FightRecord | None = None
        self._open: tuple[Campaign, CampaignPeople, Scene] | None = None
        # Each character's row as it was loaded; None until the cast is needed.
        self.cast_rows: dict[str, AnyRow] | None = None
        self.retired: dict[str, Sheet] = {}
        self.checkpoints: list[Checkpoint] = []
        self.strikes: dict[int, int | None] = {}
        # The keys of asks that are due a reminder.
        self.reminded: set[str] = set()
        self.can_be_undone = True
        # True makes it a step for undo even if it changed nothing.
        self.is_a_move = False
        self.plays_on = True
        self._ids = 0

    async def load(self) -> None:
        request = self.request
        self.row = row = await games.here(self.connection, request.guild, request.home, request.channel, request.key)
        if row is not None:
            self.campaign_id, self.cast_rows = row.campaign, None
            self.lay_out(decode(row.body, Campaign), decode(row.staff, CampaignPeople))
            if row.id is not None:
                self.take_up(FightRecord.of(row, self.game))

    def lay_out(self, campaign: Campaign, people: CampaignPeople) -> None:
        scene = Scene(GAMES[campaign.ruleset], self.dice, self.new_id, before_action=self._checkpoint)
        scene.house_rules, scene.lore, scene.absent = campaign.house_rules, campaign.lore, people.absent(self.now)
        self._open = campaign, people, scene

    def take_up(self, record: FightRecord) -> None:
        self.fight_record, self.scene.fight = record, record.fight
        clock.allow_for_outage(record, self.campaign.calendar)
        self.dice.seed = next((seed for seed in record.bookkeeping.seeds if not seed.shown), None)

    async def load_cast(self) -> None:
        if self.cast_rows is not None or not self.has_campaign:
            return
        scene = self.scene
        self.cast_rows = {row.id: row for row in await games.cast(self.connection, self.campaign_id)}
        released, scene.cast = scene.cast, {}
        for row in self.cast_rows.values():
            self.enrol(row.id, row.body)
        scene.cast.update(released)

    def enrol(self, character: str, body: str | None) -> None:
        """Put a character on the desk as her row has her."""
        scene = self.scene
        scene.busy.pop(character, None)
        self.retired.pop(character, None)
        enrolment = decode(body, CharacterRecord) if body else None
        if enrolment is None or enrolment.retired:
            scene.cast.pop(character, None)
        if enrolment:
            (self.retired if enrolment.retired else scene.cast)[character] = decode(
                enrolment.sheet, self.game.sheet_type
            )
            if enrolment.fighting_in and enrolment.fighting_in != self.request.channel:
                scene.busy[character] = enrolment.fighting_in

    def close_campaign(self) -> None:
        """Nothing is left to file."""
        self._open = None

    def _checkpoint(self, actor: Combatant) -> None:
        fight = self.scene.live
        self.checkpoints.append(Checkpoint(len(self.scene.events), fight.round, actor.id, raw(fight)))

    def new_id(self) -> str:
        """Unique because the command's key is."""
        self._ids += 1
        digest = hashlib.blake2b(f"{self.request.key} {self._ids}".encode(), digest_size=8).digest()
        return base64.b32encode(digest).decode().lower()[:12]

    @property
    def has_campaign(self) -> bool:
        return self._open is not None

    @property
    def _opened(self) -> tuple[Campaign, CampaignPeople, Scene]:
        if self._open is None:
            raise Refused(
                "There is no campaign or fight in this channel. Open one with /fight start or /campaign create."
            )
        return self._open

    @property
    def campaign(self) -> Campaign:
        return self._opened[0]

    @property
    def people(self) -> CampaignPeople:
        return self._opened[1]

    @property
    def scene(self) -> Scene:
        return self._opened[2]

    @property
    def game(self) -> RuleSet[Any, Any]:
        return self.scene.game

    @property
    def latest(self) -> FightRecord:
        """This channel's latest fight, live or over."""
        if self.scene.fight is None or self.fight_record is None:
            raise Refused("There has been no fight here. A GM opens one with /fight start.")
        return self.fight_record

    @property
    def user(self) -> int:
        assert self.request.user is not None
        return self.request.user

    @property
    def is_gm(self) -> bool:
        return self.request.user in self.people.gms

    def require_gm(self, *, or_manager: bool = False) -> None:
        if not (self.is_gm or (or_manager and self.request.manages_server)):
            raise Refused(f"Only a GM of {self.campaign.name} may do that. /campaign show says who they are.")

    def require_game(self, game: type[RuleSet[Any, Any]], command: str) -> None:
        """`command` is a key of the other games' `instead`."""
        if not isinstance(self.game, game):
            advice = self.game.instead.get(command, "/help lists what you can do.")
            raise Refused(f"This campaign plays {self.game.title}. {advice}")

    def require_moment(self, pressed: ComponentId, *, same_round: bool = True) -> None:
        now = self.fight_record.at if self.fight_record else ComponentId("")
        same_epoch = pressed.moment.partition(".")[0] == now.moment.partition(".")[0]
        if pressed.fight != now.fight or not same_epoch or (same_round and pressed.moment != now.moment):
            raise Refused(STALE)

    def may_act_for(self, sheet: Sheet) -> bool:
        return sheet.player == self.request.user or self.is_gm

    def find(self, typed: str) -> Sheet:
        """Someone in this fight beats a namesake who was enrolled from another channel."""
        here = self.scene.live.present if self.scene.has_live_fight else []
        return next((c.sheet for c in here if names.fold(c.name) == names.fold(typed)), None) or self.scene.find(typed)

    def sheet(self, sheet_id: str) -> Sheet:
        """The one that a button names, if the caller may act for her."""
        sheet = self.scene.sheet(sheet_id)
        if sheet is None or not self.may_act_for(sheet):
            raise Refused(STALE)
        return sheet

    def character(self, typed: str | None) -> Sheet:
        """The one named, if the caller may act for her; or else the caller's own."""
        scene = self.scene
        own = [sheet for sheet in scene.everyone() if sheet.player == self.request.user]
        if typed is None:
            return self._only([sheet for sheet in own if scene.place_of(sheet)] or own)
        found = names.matches(typed, scene.everyone(), lambda sheet: sheet.name)
        mine = [sheet for sheet in found if self.may_act_for(sheet)]
        sheet = mine[0] if len(mine) == 1 else self.find(typed)
        if not self.may_act_for(sheet):
            raise Refused(f"{sheet.name} is not your character. Name one of your own, or leave that option out.")
        return sheet

    def _only(self, own: list[Sheet]) -> Sheet:
        if not own:
            as_gm = " As a GM you can act for anyone, with the as option." if self.is_gm else ""
            raise Refused(f"You have no character here. Make one with {self.game.create_command}.{as_gm}")
        if len(own) > 1:
            raise Refused(f"Which of yours: {names.listed((s.name for s in own), 'or')}? Name one in the as option.")
        return own[0]

    def asked(self) -> list[Combatant]:
        """Those for whom the fight is waiting on the caller."""
        fight = self.scene.live
        mine = [ask for ask in fight.asks if ask.who and (not ask.gm or ask.kind == "order")]
        return [
            fight[ask.who]
            for ask in mine
            if (self.is_gm if ask.gm else fight[ask.who].sheet.player == self.request.user)
        ]

    def actor(self, typed: str | None) -> Combatant:
        """Whom an order is for. Unnamed, it is the caller's only one here, or the only one that she is asked about."""
        if typed is None:
            own = [c for c in self.scene.live.present if c.sheet.player == self.request.user]
            for choice in (own, self.asked(), [c for c in own if self.scene.is_up(c)]):
                if len(choice) == 1:
                    return choice[0]
            if not own:
                as_gm = " As a GM you can act for anyone, with the as option." if self.is_gm else ""
                raise Refused(f"You have no character in this fight. Join it with /fight join.{as_gm}")
        return self.placed(self.character(typed))

    def placed(self, sheet: Sheet) -> Combatant:
        combatant = self.scene.live.get(sheet.id)
        if combatant is None or combatant.removed:
            raise Refused(f"{sheet.name} is not in this fight. /fight join brings a character in.")
        return combatant
