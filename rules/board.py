"""Building the board: the state of a fight, with or without its secrets."""

from typing import Any

from rules.ruleset import RuleSet
from rules.state import Combatant, Fight
from rules.stunts import MARKS
from rules.view import Board, Row


def awaited_in(fight: Fight[Combatant]) -> set[str | None]:
    """The ids of those whose order or answer the fight needs before it can go on."""
    return {ask.who for ask in fight.asks if not ask.gm or ask.kind == "order"}


def row_of(game: RuleSet[Any, Any], fight: Fight[Combatant], combatant: Combatant, *, secrets: bool = False) -> Row:
    """The game's row for a combatant, with the effects of stunts first among its marks."""
    row = game.row(combatant.sheet, combatant, secrets=secrets)
    row.marks[:0] = [MARKS[effect] for effect in combatant.effects if fight.under_way or effect == "routed"]
    return row


def board_of(game: RuleSet[Any, Any], fight: Fight[Combatant], *, secrets: bool = False) -> Board:
    awaited = set() if fight.paused else awaited_in(fight)
    rows = []
    for c in fight.present:
        row = row_of(game, fight, c, secrets=secrets)
        row.side, row.gone, row.awaited = c.side, c.gone, c.id in awaited
        if c.tactic and not c.sheet.is_npc:
            row.marks.append("on autopilot")
        rows.append(row)
    return Board(
        title=fight.name,
        game=game.title,
        phase=fight.phase,
        round=fight.round,
        pace=fight.pace,
        paused=fight.paused,
        winner=fight.winner,
        rows=rows,
    )
