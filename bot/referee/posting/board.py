"""What a fight's board says beneath its rows, and whether the pinned copy needs an edit."""

from typing import Any

from bot.referee.context import CommandContext
from bot.referee.documents import CampaignPeople, digest, encode
from bot.referee.fight_record import FightRecord
from bot.voice import prompts
from bot.voice.markup import plain, small
from bot.voice.narration import terms
from rules.board import board_of
from rules.ruleset import RuleSet


def footer(game: RuleSet[Any, Any], people: CampaignPeople, record: FightRecord) -> list[str]:
    fight = record.fight
    if fight.phase == "over":
        return []
    waiting = prompts.call_lines(record.wanted(people), f"Round {fight.round}")
    if fight.paused:
        waiting = ["**Paused.** The clock is stopped."]
    return [*waiting, small("\n".join([terms(fight.pace, record.deadline), *map(plain, game.rulings(fight))]))]


def note_change(ctx: CommandContext, record: FightRecord) -> bool:
    """Whether the board would now read differently."""
    was = record.bookkeeping.board
    record.bookkeeping.board = digest(encode([board_of(ctx.game, record.fight), footer(ctx.game, ctx.people, record)]))
    return record.bookkeeping.board != was
