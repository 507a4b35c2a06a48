"""The GM's secrets: preparation, which posts nothing, and kept NPCs whom the players have not met."""

from collections.abc import Iterator
from itertools import count

import msgspec

from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import CharacterRecord, decode
from bot.referee.request import Handled
from bot.voice import table_events
from rules import limits
from rules.names import fold
from rules.state import Sheet

_PREPARATION = "preparation ("


def prepare(ctx: CommandContext, what: str) -> None:
    """Make this command preparation: nothing that it tells is posted or logged, and nor is its undoing."""
    ctx.label = f"{_PREPARATION}{what})"


def keep_quiet(ctx: CommandContext, handled: Handled, told_before: int) -> None:
    """After the handler. `told_before` is how many events there were before it ran."""
    events = ctx.scene.events
    if len(events) == told_before and not ctx.label.startswith(_PREPARATION) and _has_changed_reserves(ctx):
        # Such as a standing order. Its undoing must not name her.
        prepare(ctx, ctx.label)
    if ctx.label.startswith(_PREPARATION):
        del events[told_before:]
        handled.plays_on = False
    for place, event in enumerate(events):
        if isinstance(event, table_events.Undone) and event.label.startswith(_PREPARATION):
            events[place] = table_events.PreparationUndone()


def _has_changed_reserves(ctx: CommandContext) -> bool:
    def as_stored(sheet: Sheet) -> Sheet:
        return decode(decode(ctx.cast_rows[sheet.id].body, CharacterRecord).sheet, type(sheet))

    reserves = (sheet for sheet in ctx.scene.kept if ctx.scene.is_in_reserve(sheet))
    return is_gm(ctx) and any(sheet != as_stored(sheet) for sheet in reserves if sheet.id in ctx.cast_rows)


def unmet(ctx: CommandContext) -> list[Sheet]:
    """The kept NPCs that have not appeared, or not under the name that they now have."""
    return [sheet for sheet in ctx.scene.kept if ctx.people.met.get(sheet.id) != sheet.name]


def conceal(ctx: CommandContext) -> None:
    """Before the handler. To anyone but a GM, an NPC who has not appeared does not exist."""
    if ctx.has_campaign and ctx.request.user is not None and not is_gm(ctx):
        ctx.scene.hidden = frozenset(sheet.id for sheet in unmet(ctx) if not ctx.scene.place_of(sheet))


def note_appearances(ctx: CommandContext) -> None:
    """After the command. An NPC appears by being in a fight, or by being named in what the channel is told."""
    scene, people = ctx.scene, ctx.people
    if scene.hidden:
        _give_up_names(ctx)
    elif waiting := unmet(ctx):
        named = set(_public_words(msgspec.to_builtins(scene.events)))
        people.met |= {sheet.id: sheet.name for sheet in waiting if sheet.name in named}
    # A fight's copy has the latest name.
    people.met |= {place.id: place.name for sheet in scene.kept if (place := scene.place_of(sheet))}
    people.met = {key: name for key, name in people.met.items() if key in scene.cast or key in ctx.retired}


def _public_words(told: object) -> Iterator[str]:
    if isinstance(told, str):
        yield told
    elif isinstance(told, dict):
        yield from _public_words([value for key, value in told.items() if key not in ("event", "secret")])
    elif isinstance(told, list | tuple):
        for part in told:
            yield from _public_words(part)


def _give_up_names(ctx: CommandContext) -> None:
    """A player may take a hidden NPC's name, since a refusal would give it away. The NPC gets another."""
    hidden = [sheet for sheet in ctx.scene.kept if sheet.id in ctx.scene.hidden]
    public = {fold(s.name) for s in ctx.scene.everyone() if s.player == ctx.user}
    for sheet in (sheet for sheet in hidden if fold(sheet.name) in public):
        taken = {fold(other.name) for other in (*ctx.scene.everyone(), *hidden)}
        endings = (" (NPC)" if n == 1 else f" (NPC {n})" for n in count(1))
        names = (sheet.name[: limits.NAME - len(ending)] + ending for ending in endings)
        sheet.name = next(name for name in names if fold(name) not in taken)
