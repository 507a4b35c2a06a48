"""Finding an earlier turn in the undo records, while holding only a little of what lies between."""

from collections.abc import AsyncIterator, Collection, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.referee import history, patches
from bot.referee.context import CommandContext
from bot.referee.documents import decode
from bot.referee.patches import Patch, Pieces
from bot.referee.undo_data import Turn, Undo
from bot.store.queries import log
from bot.store.rows import RecordRow
from rules.events import Event

# How many commands back a turn is looked for, and how many are fetched at once.
REACH = 300
_PAGE = 30


@dataclass
class Command:
    """A command between now and the turn that is sought. Its record is held without its events, which could be long."""

    record: RecordRow
    # Without the fight, which `Played` has.
    steps: Undo
    # Its handler's events, from before the fight played on.
    own: list[Event]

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
        for turn in self.turns:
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


async def _steps(ctx: CommandContext) -> AsyncIterator[tuple[RecordRow, Undo]]:
    """The channel's commands that can be undone, the newest first."""
    before = None
    for _ in range(REACH // _PAGE):
        page = await log.undoable(ctx.connection, ctx.campaign_id, ctx.request.channel, _PAGE, before)
        for record, packed in page:
            yield record, Undo.unpacked(packed)
        if len(page) < _PAGE:
            return
        before = page[-1][0].id


async def find(ctx: CommandContext, actors: Collection[str], round_: int | None) -> Trail:
    """Go back to the latest turn of any of these, in that round if one is given. `turn` is None if there is none."""
    trail, pieces = Trail(), ctx.open.after_last_step()
    async for record, steps in _steps(ctx):
        pieces = patches.applied(pieces, steps.patch)
        own = history.events_of(ctx, record)[: steps.own_events] if steps.own_events else []
        light = replace(steps, turns=[], patch=None, unrecorded_changes=None)
        trail.commands.append(Command(record._replace(events="", told=""), light, own))
        if turns := [turn for turn in steps.turns if history.stands(record, turn.events)]:
            trail.played = [one for one in trail.played if one.turns[0].round <= turns[-1].round + 1]
            trail.played.append(Played(steps, turns, pieces))
        for turn in reversed(turns):
            if turn.actor in actors and round_ in (None, turn.round):
                trail.turn = turn
                return trail
            if turn.ordered:
                trail.ordered.setdefault(turn.actor, set()).add(turn.round)
        pieces = patches.applied(pieces, steps.unrecorded_changes)
    return trail
