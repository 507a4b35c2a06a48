"""A fight as it is kept: the rules' state, with its id, its deadline and the features' notes."""

from dataclasses import dataclass, field
from typing import Any

from msgspec import DecodeError, Struct

from bot.referee.documents import (
    AnyFight,
    Campaign,
    Document,
    FightBookkeeping,
    FightNotes,
    FightState,
    Staff,
    decode,
    encode,
    raw,
)
from bot.referee.patches import Patch
from bot.store.rows import FightInCampaign, FightRow
from bot.voice.messages import ComponentId
from bot.voice.prompts import Wanted
from bot.voice.story.memory import FightMemory
from rules.games import GAMES
from rules.ruleset import RuleSet


@dataclass
class FightRecord:
    id: str
    fight: AnyFight
    # The seconds that people have to answer.
    deadline: int | None
    notes: Document
    # Seconds of outage that the deadlines in `bookkeeping` have yet to be extended by.
    slip: int = 0
    memory: FightMemory = field(default_factory=FightMemory)
    unrecorded_changes: Patch | None = None

    def __post_init__(self) -> None:
        self.bookkeeping = self.notes[FightBookkeeping]

    @classmethod
    def of(cls, row: FightRow, game: RuleSet[Any, Any]) -> "FightRecord":
        """Raises DecodeError if the row is damaged."""
        stored = decode(row.state, FightState)
        fight, notes = decode(stored.fight, game.fight_type), Document(row.office)
        notes.check(FightNotes)
        return cls(row.id, fight, stored.deadline, notes, row.slip or 0, stored.memory, stored.unrecorded_changes)

    @property
    def state(self) -> str:
        """The JSON of the part that undo restores."""
        fight, changes = raw(self.fight), self.unrecorded_changes
        return encode(FightState(fight=fight, deadline=self.deadline, memory=self.memory, unrecorded_changes=changes))

    @property
    def at(self) -> ComponentId:
        """A component id for this moment of this fight, from which buttons' ids are made."""
        return ComponentId("", self.id, f"{self.bookkeeping.epoch}.{self.fight.round}")

    def wanted(self, gms: list[int]) -> list[Wanted]:
        """Each open ask, with who can answer it and by when."""
        found = []
        for ask in self.fight.asks:
            about, wait = self.fight.get(ask.who), self.bookkeeping.waits.get(ask.key)
            player = about.sheet.player if about else None
            users = gms if ask.gm else [player] if player else []
            due = wait.due if wait and not self.fight.paused else None
            found.append(Wanted(ask, about.name if about else "", users, due))
        return found


def open_row(row: FightInCampaign) -> tuple[Campaign, list[int], FightRecord]:
    """Decode a fight's row that was fetched with its campaign. Returns the campaign, its GMs and the fight."""
    campaign = decode(row.campaign.body, Campaign)
    return campaign, decode(row.campaign.staff, Staff).gms, FightRecord.of(row.fight, GAMES[campaign.ruleset])


class _Named(Struct):
    name: str = ""


def fight_name(state: str) -> str:
    """The name in a `fights.state`, even a damaged one. It is empty if that much cannot be read."""
    try:
        return decode(decode(state, FightState).fight, _Named).name
    except DecodeError:
        return ""
