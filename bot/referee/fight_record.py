"""A stored fight, opened."""

from dataclasses import dataclass
from typing import Any

from bot.referee.documents import AnyFight, Campaign, Office, Staff, Stored, decode, encode, raw
from bot.store.queries.games import AnyRow
from bot.voice.messages import Tap
from bot.voice.prompts import Wanted
from rules.games import GAMES
from rules.ruleset import RuleSet


@dataclass
class Bout:
    id: str
    fight: AnyFight
    deadline: int | None
    office: Office
    # Seconds of outage that the deadlines in `office` have yet to be extended by.
    slip: int = 0

    @classmethod
    def of(cls, row: AnyRow, game: RuleSet[Any, Any]) -> "Bout":
        stored = decode(row.state, Stored)
        return cls(row.id, decode(stored.fight, game.fight_type), stored.deadline, decode(row.office, Office), row.slip)

    @property
    def state(self) -> str:
        return encode(Stored(fight=raw(self.fight), deadline=self.deadline))

    @property
    def at(self) -> Tap:
        """This moment of this fight, for buttons to be made from."""
        return Tap("", self.id, f"{self.office.epoch}.{self.fight.round}")

    def wanted(self, staff: Staff) -> list[Wanted]:
        found = []
        for ask in self.fight.asks:
            about, wait = self.fight.get(ask.who), self.office.waits.get(ask.key)
            player = about.sheet.player if about else None
            users = staff.gms if ask.gm else [player] if player else []
            due = wait.due if wait and not self.fight.paused else None
            found.append(Wanted(ask, about.name if about else "", users, due))
        return found


def open_row(row: AnyRow) -> tuple[Campaign, Staff, Bout]:
    """A fight's row that was fetched with its campaign, to be read."""
    campaign = decode(row.body, Campaign)
    return campaign, decode(row.staff, Staff), Bout.of(row, GAMES[campaign.ruleset])
