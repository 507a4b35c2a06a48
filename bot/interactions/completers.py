"""What autocomplete offers for the usual options. It shows nothing that the caller could not see anyway."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from inspect import isawaitable

from bot.referee import naming
from bot.referee.authority import may_act_for
from bot.referee.context import CommandContext
from rules.names import bare, fold, mentioned
from rules.refusal import Refused
from rules.state import Sheet

MOST = 25

# The command's other options, as typed so far.
Filled = Mapping[str, str]
Completer = Callable[[CommandContext, str, Filled], Awaitable[list[str]]]
Source = Callable[[CommandContext, Filled], Iterable[str] | Awaitable[Iterable[str]]]


def one_of(source: Source) -> Completer:
    """Offers those of the source's choices that hold what was typed."""

    async def complete(ctx: CommandContext, typed: str, filled: Filled) -> list[str]:
        return _fitting(_matching(ctx, await _choices(source, ctx, filled), typed))

    return complete


def several_of(source: Source) -> Completer:
    """Completes the last of several names with commas between."""

    async def complete(ctx: CommandContext, typed: str, filled: Filled) -> list[str]:
        head, comma, last = typed.rpartition(",")
        lead, already = f"{head}, " if comma else "", set(map(fold, head.split(",")))
        found = _matching(ctx, await _choices(source, ctx, filled), last)
        return _fitting(lead + choice for choice in found if fold(choice) not in already)

    return complete


def fixed(*choices: str) -> Completer:
    return one_of(lambda ctx, filled: choices)


def from_game(kind: str) -> Completer:
    """Offers what the rule set suggests for a kind of option, such as "weapon"."""
    return one_of(lambda ctx, filled: ctx.game.suggest(ctx.scene, _subject(ctx, filled), kind))


async def _choices(source: Source, ctx: CommandContext, filled: Filled) -> list[str]:
    try:
        found = source(ctx, filled)
        return list(dict.fromkeys(await found if isawaitable(found) else found))
    except Refused:
        return []


def _matching(ctx: CommandContext, choices: list[str], typed: str) -> list[str]:
    if (member := mentioned(typed)) is not None and ctx.has_campaign:
        own = {sheet.name for sheet in ctx.scene.everyone() if sheet.player == member}
        return [choice for choice in choices if choice in own]
    # An opening quotation mark, with nothing after it yet, rules nobody out.
    wanted = bare(typed) if typed.strip(' "“”„«»') else ""
    found = (choice for choice in choices if wanted in bare(choice) or wanted in fold(choice))
    return sorted(found, key=lambda choice: not bare(choice).startswith(wanted))


def _fitting(choices: Iterable[str]) -> list[str]:
    return [choice for choice in choices if len(choice) <= 100][:MOST]


def _subject(ctx: CommandContext, filled: Filled) -> Sheet | None:
    """The character that the command is for, as far as it has been typed."""
    typed = filled.get("as") or filled.get("character")
    with suppress(Refused):
        return naming.actor(ctx, typed).sheet
    with suppress(Refused):
        return naming.character(ctx, typed)
    return None


def _fighters_first(ctx: CommandContext) -> list[Sheet]:
    return sorted(ctx.scene.everyone(), key=lambda sheet: not ctx.scene.place_of(sheet))


def _characters(ctx: CommandContext, filled: Filled) -> list[str]:
    return [sheet.name for sheet in _fighters_first(ctx)]


def _own_characters(ctx: CommandContext, filled: Filled) -> list[str]:
    return [sheet.name for sheet in _fighters_first(ctx) if may_act_for(ctx, sheet)]


def _combatants(ctx: CommandContext, filled: Filled) -> list[str]:
    return [c.name for c in ctx.latest.fight.present]


def _targets(ctx: CommandContext, filled: Filled) -> list[str]:
    """Foes who are standing come first."""
    scene, sheet = ctx.scene, _subject(ctx, filled)
    place = scene.place_of(sheet) if sheet else None
    here = [c for c in scene.live.present if not c.gone and c is not place]
    return [c.name for c in sorted(here, key=lambda c: (not scene.is_up(c), bool(place and c.side == place.side)))]


def _sides(ctx: CommandContext, filled: Filled) -> list[str]:
    return [*(c.side for c in ctx.scene.live.present), ctx.game.player_side, ctx.game.npc_side]


CHARACTER, CHARACTERS = one_of(_characters), several_of(_characters)
COMBATANT, COMBATANTS = one_of(_combatants), several_of(_combatants)
OWN_CHARACTER = one_of(_own_characters)
TARGET = one_of(_targets)
SIDE = one_of(_sides)
DEADLINE = fixed("24h", "12h", "2d", "90m", "none")
TIME_AWAY = fixed("1d", "3d", "1w", "2w", "1 month", "back")
