"""Finding an earlier turn in the undo records, while holding only a little of what lies between."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.referee import patches
from bot.referee.context import CommandContext
from bot.referee.documents import Turn, Undo, decode
from bot.referee.patches import Patch, Pieces
from bot.store.queries import log
from bot.store.rows import UndoRow

# How many commands back a turn is looked for, and how many are fetched at once.
REACH = 300
_PAGE = 30


@dataclass
class Command:
    record: UndoRow
    # Without the fight, which `Played` has.
    steps: Undo

    @property
    def characters(self) -> set[str]:
        return {change.id for change in self.steps.changes if change.kind == "character"}


@dataclass
class Played:
    """A command's turns that are not struck out, and the fight as it was before the command."""

    steps: Undo
    turns: list[Turn]
    before: Pieces

    def moments(self) -> Iterator[tuple[Turn, Pieces]]:
        """Each turn, with the fight just before it."""
        pieces = patches.fight_only(self.before)
        for place, turn in enumerate(self.turns):
            if self.steps.checkpoints:
                pieces = patches.of_fight(self.steps.checkpoints[place].fight)
            else:
                pieces = patches.applied(pieces, decode(turn.patch, Patch))
            yield turn, pieces


@dataclass
class Trail:
    """The way back from now to one turn."""

    # Both have the newest first, and end with the command that played the turn.
    commands: list[Command] = field(default_factory=list)
    # Only those that played some of its round or the next.
    played: list[Played] = field(default_factory=list)
    turn: Turn | None = None
    # The rounds in which each combatant has since had a turn with an order that somebody gave.
    ordered: dict[str, set[int]] = field(default_factory=dict)


async def _records(ctx: CommandContext) -> AsyncIterator[UndoRow]:
    before = None
    for _ in range(REACH // _PAGE):
        page = await log.undoable(ctx.connection, ctx.campaign_id, ctx.request.channel, _PAGE, before)
        for record in page:
            yield record
            # A record of the first format can be megabytes long, and other commands must get their turn.
            await asyncio.sleep(0)
        if len(page) < _PAGE:
            return
        before = page[-1].id


def _turns(ctx: CommandContext, record: UndoRow, steps: Undo) -> list[Turn]:
    turns = steps.turns
    if steps.checkpoints:
        players = ctx.scene.cast
        turns = [Turn(p.events, p.round, p.actor, p.actor in players, lore=p.lore) for p in steps.checkpoints]
    return turns if record.struck_from is None else [turn for turn in turns if turn.events < record.struck_from]


async def find(ctx: CommandContext, actors: Collection[str], round_: int | None) -> Trail:
    """Go back to the latest turn of any of these, in that round if one is given. `turn` is None if there is none."""
    trail, pieces = Trail(), ctx.after_last_step()
    async for record in _records(ctx):
        steps = Undo.unpacked(record.undo)
        pieces = steps.state_before(pieces)
        rows = [change for change in steps.changes if change.kind != "fight"]
        light = replace(steps, changes=rows, checkpoints=[], turns=[], patch=None, drift=None)
        trail.commands.append(Command(record._replace(undo=b""), light))
        if turns := _turns(ctx, record, steps):
            trail.played = [one for one in trail.played if one.turns[0].round <= turns[-1].round + 1]
            trail.played.append(Played(steps, turns, pieces))
        for turn in reversed(turns):
            if turn.actor in actors and round_ in (None, turn.round):
                trail.turn = turn
                return trail
            if turn.ordered:
                trail.ordered.setdefault(turn.actor, set()).add(turn.round)
        pieces = patches.applied(pieces, steps.drift)
    return trail
