"""Everything that one command may read and change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rules import names
from rules.dice import Dice
from rules.events import Event
from rules.options import Value
from rules.refusal import Refused
from rules.state import Combatant, Fight, Sheet

if TYPE_CHECKING:
    # A scene holds its game, and a game's methods take a scene, so one of the two imports must be for types alone.
    from rules.ruleset import RuleSet


@dataclass
class Scene:
    """The rules change a scene in place. After a refusal it may be half changed, and must be thrown away."""

    game: RuleSet[Any, Any]
    dice: Dice
    new_id: Callable[[], str]
    # The channel's latest fight, live or over.
    fight: Fight[Combatant] | None = None
    # The campaign's characters by id. A live fight's copy of a sheet overrides the one here.
    cast: dict[str, Sheet] = field(default_factory=dict)
    # Who is in a live fight somewhere else, and in which channel.
    busy: dict[str, int] = field(default_factory=dict)
    house_rules: dict[str, Value] = field(default_factory=dict)
    # Whatever else the game keeps for a whole campaign, as JSON values.
    lore: dict[str, Any] = field(default_factory=dict)
    # The players for whom nobody waits.
    absent: frozenset[int] = frozenset()
    # Every GM is away for a stated time, so their questions take their defaults at once.
    gms_away: bool = False
    events: list[Event] = field(default_factory=list)
    # Called just before each action, so that the GM can go back to it.
    before_action: Callable[[Combatant], None] = lambda actor: None

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def house(self, name: str) -> Value:
        """The value of a house rule. A fight under way keeps the values that it began with."""
        if self.fight and self.fight.under_way and name in self.fight.house:
            return self.fight.house[name]
        return self.house_rules.get(name, self.game.house_rules[name].default)

    @property
    def has_live_fight(self) -> bool:
        return self.fight is not None and self.fight.phase != "over"

    @property
    def live(self) -> Fight[Combatant]:
        if self.fight is None or self.fight.phase == "over":
            raise Refused("There is no fight going on here. A GM opens one with /fight start.")
        return self.fight

    @property
    def begun(self) -> Fight[Combatant]:
        if not self.live.under_way:
            raise Refused("The fight has not begun. A GM begins it with /fight begin.")
        return self.live

    def is_up(self, combatant: Combatant) -> bool:
        return not combatant.gone and not self.game.is_down(combatant.sheet)

    def foes(self, of: Combatant) -> list[Combatant]:
        return [c for c in self.live.combatants if c.side != of.side and self.is_up(c)]

    def is_absent(self, combatant: Combatant) -> bool:
        return combatant.sheet.player in self.absent

    def is_left_to_bot(self, combatant: Combatant) -> bool:
        """True for an NPC, and for a character whose player is away or who is on autopilot."""
        return combatant.tactic is not None or self.is_absent(combatant)

    def place_of(self, sheet: Sheet) -> Combatant | None:
        """Her `Combatant` in this channel's live fight, or None if she is not in it."""
        combatant = self.live.get(sheet.id) if self.has_live_fight else None
        return combatant if combatant and not combatant.removed else None

    def is_fighting(self, sheet: Sheet) -> bool:
        return sheet.id in self.busy or (self.place_of(sheet) is not None and self.live.under_way)

    def everyone(self) -> list[Sheet]:
        """The campaign's characters and the latest fight's NPCs, each as she is now."""
        here = self.fight.present if self.fight else []
        return list({**self.cast, **{c.id: c.sheet for c in here if self.has_live_fight or c.sheet.is_npc}}.values())

    def sheet(self, sheet_id: str | None) -> Sheet | None:
        return next((sheet for sheet in self.everyone() if sheet.id == sheet_id), None)

    def find(self, typed: str) -> Sheet:
        return names.pick(typed, self.everyone(), lambda sheet: sheet.name, "character")

    def find_combatant(self, typed: str) -> Combatant:
        return names.pick(typed, self.live.present, lambda c: c.name, "combatant")

    def find_combatants(self, typed: str | None) -> list[Combatant]:
        return names.pick_several(typed, self.live.present, lambda c: c.name, "combatant")

    def at_hand(self, sheet: Sheet) -> Sheet:
        """Return the sheet, or refuse if she is in another channel's fight, which alone may change it."""
        if sheet.id in self.busy:
            raise Refused(f"{sheet.name} is in another fight. Do that there, or wait.", channel=self.busy[sheet.id])
        return sheet
