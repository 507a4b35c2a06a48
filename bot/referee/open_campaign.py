"""A campaign as one command has it in memory, beside the rows from which it was read."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from msgspec import DecodeError

from bot.referee import patches
from bot.referee.dice import CommandDice
from bot.referee.documents import Campaign, CharacterRecord, Document, FightState, decode, raw
from bot.referee.fight_record import FightRecord
from bot.referee.patches import Pieces
from bot.referee.timing import clock
from bot.referee.undo_data import Checkpoint, Undo
from bot.store.rows import ChannelRows, CharacterRow
from rules.games import GAMES
from rules.scene import Scene
from rules.state import Combatant, Sheet


class OpenCampaign:
    """A handler changes what is here, and the referee then stores whatever differs from the rows."""

    def __init__(
        self,
        rows: ChannelRows,
        cast: Sequence[CharacterRow],
        channel: int,
        dice: CommandDice,
        new_id: Callable[[], str],
    ) -> None:
        self.rows: Final = rows
        self.cast_rows: Final = {row.id: row for row in cast}
        self.settings = Document(rows.campaign.body)
        self.notes: Final = Document(rows.campaign.staff)
        self.retired: Final[dict[str, Sheet]] = {}
        # The fight just before each action that this command plays.
        self.checkpoints: Final[list[Checkpoint]] = []
        self.fight_record: FightRecord | None = None
        # The id of the channel's fight, if its row is damaged and it has been left out.
        self.unreadable: str | None = None
        self._channel, self._dice = channel, dice
        self._undone_to: Pieces | None = None

        campaign = self.settings[Campaign]
        self.scene: Final = Scene(GAMES[campaign.ruleset], dice, new_id, before_action=self._checkpoint)
        self.scene.house_rules, self.scene.lore = campaign.house_rules, campaign.lore
        # A game replaces a part of the lore whole, so a shallow copy will do.
        self._lore = dict(campaign.lore)
        if rows.fight:
            try:
                self.set_fight(FightRecord.of(rows.fight, self.scene.game))
            except DecodeError:
                self.unreadable = rows.fight.id
        self.was_live: Final = self.scene.has_live_fight
        self.round_before: Final = self.scene.live.round if self.was_live else 0
        for row in cast:
            self.set_character(row.id, row.body)

    def set_fight(self, record: FightRecord) -> None:
        self.fight_record, self.scene.fight = record, record.fight
        clock.allow_for_outage(record, self.settings[Campaign].calendar)
        self._dice.seed = next((seed for seed in record.bookkeeping.seeds if not seed.shown), None)

    def set_character(self, character: str, body: str | None) -> None:
        """Put a character in the cast, or among the retired, as a row's `body` says. None takes it out of both."""
        scene = self.scene
        scene.busy.pop(character, None)
        self.retired.pop(character, None)
        stored = decode(body, CharacterRecord) if body else None
        if stored is None or stored.retired:
            scene.cast.pop(character, None)
        if stored:
            (self.retired if stored.retired else scene.cast)[character] = decode(stored.sheet, scene.game.sheet_type)
            if stored.fighting_in and stored.fighting_in != self._channel:
                scene.busy[character] = stored.fighting_in

    def set_settings(self, body: str) -> None:
        self.settings = Document(body)
        campaign = self.settings[Campaign]
        self.scene.house_rules, self.scene.lore = campaign.house_rules, campaign.lore

    def _checkpoint(self, actor: Combatant) -> None:
        fight = self.scene.live
        ordered = actor.order is not None and actor.order.source == "given"
        point = Checkpoint(len(self.scene.events), fight.round, actor.id, raw(fight), self.new_lore, ordered)
        self.checkpoints.append(point)

    @property
    def new_lore(self) -> dict[str, Any] | None:
        """A copy of the campaign's lore, if this command has changed it."""
        return dict(self.scene.lore) if self.scene.lore != self._lore else None

    @property
    def has_undone(self) -> bool:
        return self._undone_to is not None

    def after_last_step(self) -> Pieces:
        """The fight as the latest command that can be undone left it. That command's patch starts from here."""
        assert self.rows.fight is not None and self.fight_record is not None
        stored = patches.of_state(self.rows.fight.state)
        return self._undone_to or patches.applied(stored, self.fight_record.unrecorded_changes)

    def step_back(self, undo: Undo) -> FightState:
        """Return the fight as it was before the latest command that can be undone, which is now being undone."""
        pieces = patches.applied(self.after_last_step(), undo.patch)
        self._undone_to = patches.applied(pieces, undo.unrecorded_changes)
        return decode(patches.as_state(pieces), FightState)
