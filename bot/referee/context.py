"""Everything that one command works on."""

import base64
import hashlib
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import patches
from bot.referee.catalogue import Catalogue
from bot.referee.dice import CommandDice, RandomSource
from bot.referee.documents import Campaign, CampaignPeople, CharacterRecord, Checkpoint, decode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.patches import Pieces
from bot.referee.request import Request
from bot.referee.timing import clock
from bot.store.queries import games
from bot.store.rows import ChannelRows, CharacterRow
from rules.games import GAMES
from rules.refusal import Refused
from rules.ruleset import RuleSet
from rules.scene import Scene
from rules.state import Combatant, Sheet


class CommandContext:
    """A handler changes what is loaded here; the referee then stores whatever differs from the rows."""

    def __init__(
        self, connection: AsyncConnection, request: Request, now: int, random_source: RandomSource, catalogue: Catalogue
    ) -> None:
        self.connection, self.request, self.now, self.random_source = connection, request, now, random_source
        self.catalogue = catalogue
        self.dice = CommandDice(random_source)
        # What undo calls this command.
        self.label = request.label
        self.rows: ChannelRows | None = None
        self.campaign_id = ""
        self.fight_record: FightRecord | None = None
        self._open: tuple[Campaign, CampaignPeople, Scene] | None = None
        # Each character's row as it was loaded.
        self.cast_rows: dict[str, CharacterRow] = {}
        self.retired: dict[str, Sheet] = {}
        self.checkpoints: list[Checkpoint] = []
        # Set by undo: the fight as the step before the undone one left it.
        self.undone_to: Pieces | None = None
        self._ids = 0
        self._lore: dict[str, Any] = {}

    async def load(self) -> None:
        """Load the channel's campaign, with its characters and its latest fight."""
        request = self.request
        self.rows = rows = await games.here(self.connection, request.guild, request.home, request.channel, request.key)
        if rows is None:
            return
        self.campaign_id = rows.campaign.id
        self.set_campaign(decode(rows.campaign.body, Campaign), decode(rows.campaign.staff, CampaignPeople))
        if rows.fight is not None:
            self.set_fight(FightRecord.of(rows.fight, self.game))
        self.cast_rows = {row.id: row for row in await games.cast(self.connection, self.campaign_id)}
        for row in self.cast_rows.values():
            self.set_character(row.id, row.body)

    def set_campaign(self, campaign: Campaign, people: CampaignPeople) -> None:
        scene = Scene(GAMES[campaign.ruleset], self.dice, self.new_id, before_action=self._checkpoint)
        scene.house_rules, scene.lore, scene.absent = campaign.house_rules, campaign.lore, people.absent(self.now)
        self._open = campaign, people, scene
        # A game replaces a part of the lore whole, so a shallow copy will do.
        self._lore = dict(campaign.lore)

    def set_fight(self, record: FightRecord) -> None:
        self.fight_record, self.scene.fight = record, record.fight
        clock.allow_for_outage(record, self.campaign.calendar)
        self.dice.seed = next((seed for seed in record.bookkeeping.seeds if not seed.shown), None)

    def set_character(self, character: str, body: str | None) -> None:
        """Put a character in the cast, or among the retired, as her row's `body` has her. None takes her out."""
        scene = self.scene
        scene.busy.pop(character, None)
        self.retired.pop(character, None)
        stored = decode(body, CharacterRecord) if body else None
        if stored is None or stored.retired:
            scene.cast.pop(character, None)
        if stored:
            (self.retired if stored.retired else scene.cast)[character] = decode(stored.sheet, self.game.sheet_type)
            if stored.fighting_in and stored.fighting_in != self.request.channel:
                scene.busy[character] = stored.fighting_in

    def close_campaign(self) -> None:
        """The campaign has been erased, so nothing is left to store."""
        self._open = None

    def _checkpoint(self, actor: Combatant) -> None:
        fight = self.scene.live
        ordered = actor.order is not None and actor.order.source == "given"
        point = Checkpoint(len(self.scene.events), fight.round, actor.id, raw(fight), self.new_lore, ordered)
        self.checkpoints.append(point)

    def after_last_step(self) -> Pieces:
        """The fight as the latest step of undo left it, from which that step's patch leads back."""
        assert self.rows is not None and self.rows.fight is not None and self.fight_record is not None
        return self.undone_to or patches.applied(patches.of_state(self.rows.fight.state), self.fight_record.drift)

    @property
    def new_lore(self) -> dict[str, Any] | None:
        """A copy of the campaign's lore, if this command has changed it."""
        return dict(self.campaign.lore) if self.campaign.lore != self._lore else None

    def new_id(self) -> str:
        """An id for something new. It is unique because the command's key is."""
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
