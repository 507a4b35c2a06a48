"""A fight as it is kept: the rules' state, with its id, deadline and bookkeeping."""

from dataclasses import dataclass, field
from typing import Any

from bot.referee.documents import AnyFight, Campaign, CampaignPeople, FightBookkeeping, FightState, decode, encode, raw
from bot.referee.patches import Patch
from bot.store.rows import FightInCampaign, FightRow
from bot.voice.messages import ComponentId
from bot.voice.prompts import Wanted
from bot.voice.story.memory import FightMemory
from rules.games import GAMES
from rules.ruleset import RuleSet

_NAMES_REMEMBERED = 100


@dataclass
class FightRecord:
    id: str
    fight: AnyFight
    deadline: int | None
    bookkeeping: FightBookkeeping
    # Seconds of outage that the deadlines in `bookkeeping` have yet to be extended by.
    slip: int = 0
    memory: FightMemory = field(default_factory=FightMemory)
    drift: Patch | None = None

    @classmethod
    def of(cls, row: FightRow, game: RuleSet[Any, Any]) -> "FightRecord":
        stored = decode(row.state, FightState)
        return cls(
            row.id,
            decode(stored.fight, game.fight_type),
            stored.deadline,
            decode(row.office, FightBookkeeping),
            row.slip,
            stored.memory,
            stored.drift,
        )

    @property
    def state(self) -> str:
        """The JSON of the part that undo restores."""
        return encode(FightState(fight=raw(self.fight), deadline=self.deadline, memory=self.memory, drift=self.drift))

    @property
    def at(self) -> ComponentId:
        """A component id for this moment of this fight, from which buttons' ids are made."""
        return ComponentId("", self.id, f"{self.bookkeeping.epoch}.{self.fight.round}")

    def note_npcs(self, people: CampaignPeople) -> None:
        """Remember its NPCs' names, so that the GM can be told when she makes a fresh one under one of them."""
        latest = dict.fromkeys(c.name for c in self.fight.combatants if c.sheet.is_npc)
        earlier = [name for name in people.earlier_npcs if name not in latest]
        people.earlier_npcs = [*earlier, *latest][-_NAMES_REMEMBERED:]

    def wanted(self, people: CampaignPeople) -> list[Wanted]:
        """Each open ask, with who can answer it and by when."""
        found = []
        for ask in self.fight.asks:
            about, wait = self.fight.get(ask.who), self.bookkeeping.waits.get(ask.key)
            player = about.sheet.player if about else None
            users = people.gms if ask.gm else [player] if player else []
            due = wait.due if wait and not self.fight.paused else None
            found.append(Wanted(ask, about.name if about else "", users, due))
        return found


def open_row(row: FightInCampaign) -> tuple[Campaign, CampaignPeople, FightRecord]:
    """Decode a fight's row that was fetched with its campaign."""
    campaign = decode(row.campaign.body, Campaign)
    return campaign, decode(row.campaign.staff, CampaignPeople), FightRecord.of(row.fight, GAMES[campaign.ruleset])
