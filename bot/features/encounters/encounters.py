"""Making, showing and deleting prepared fights; and /npc drop, which must not leave one short."""

from collections.abc import Mapping
from dataclasses import replace

import msgspec

from bot.features.characters import characters
from bot.features.encounters import foes
from bot.features.encounters.foes import Foe
from bot.features.npcs import kept
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.voice.boards import state_of, summary
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules import limits, names
from rules.refusal import Refused
from rules.scene import Scene
from rules.state import Sheet, Tactic

commands = Commands(only="gm")

commands.group("encounter", "GM: fights prepared in secret")

MOST_ENCOUNTERS = 25
MOST_LINES = 20
# This leaves room in the fight for the players.
MOST_NPCS = limits.COMBATANTS - 10

_NEXT = "`/fight fair encounter:` weighs one, and `/fight start encounter:` opens it."


def named(ctx: CommandContext, typed: str) -> str:
    return names.pick_word(typed, foes.prepared(ctx), "encounter")


def _names_in(ctx: CommandContext, name: str) -> list[str]:
    return list(dict.fromkeys(foes.name_of(ctx, foe) for foe in foes.prepared(ctx)[name]))


def encounter_names(ctx: CommandContext, filled: Mapping[str, str]) -> list[str]:
    return list(foes.prepared(ctx)) if is_gm(ctx) else []


def foe_names(ctx: CommandContext, filled: Mapping[str, str]) -> list[str]:
    return _names_in(ctx, named(ctx, filled.get("name", ""))) if is_gm(ctx) else []


ENCOUNTER = completers.one_of(encounter_names)


@commands.slash(
    "encounter add",
    "Put an NPC in a prepared fight; nothing is posted",
    name=("The encounter, new or old", ENCOUNTER),
    npc=("A kept NPC, a template or a ready-made enemy", completers.one_of(foes.on_offer)),
    count="How many; several of a kept NPC are unhurt copies",
)
def add(
    ctx: CommandContext, name: str, npc: str, count: Count = 1, side: str | None = None, tactic: Tactic | None = None
) -> Reply:
    encounters = foes.prepared(ctx)
    name = next(iter(names.exact_matches(name, list(encounters), str)), None) or names.clean_name(name)
    if name not in encounters and len(encounters) >= MOST_ENCOUNTERS:
        raise Refused(f"A campaign keeps {MOST_ENCOUNTERS} encounters at most. /encounter delete makes room.")
    foe = msgspec.structs.replace(foes.named(ctx, npc), count=count, side=kept.side_named(ctx, side), tactic=tactic)
    listed = encounters[name] = _with(encounters.get(name, []), foe)
    total = sum(one.count for one in listed)
    if len(listed) > MOST_LINES or total > MOST_NPCS:
        most = f"An encounter holds {MOST_NPCS} NPCs at most, of {MOST_LINES} kinds."
        raise Refused(f"{most} /encounter delete takes some out.")
    if total > 1 and not foe.is_itself:
        names.clean_name(f"{foes.name_of(ctx, foe)} {total}", "A name with its number")
    ctx.describe(f"the adding of {foes.name_of(ctx, foe)} to {name}", privacy="preparation")
    return Reply(f"{_in_brief(ctx, name)}\n{small(f'Nothing is posted. {_NEXT}')}")


def _with(listed: list[Foe], new: Foe) -> list[Foe]:
    """Add a line to an encounter. More of the same add up, but a kept NPC is in it once, on the latest terms."""
    for place, old in enumerate(listed):
        if old.is_itself and new.is_itself and old.kept == new.kept:
            new.side, new.tactic = new.side or old.side, new.tactic or old.tactic
        elif not (old.is_itself or new.is_itself) and msgspec.structs.replace(old, count=new.count) == new:
            new.count += old.count
        else:
            continue
        return [*listed[:place], new, *listed[place + 1 :]]
    return [*listed, new]


def _counted(ctx: CommandContext, foe: Foe) -> str:
    habits = foes.habits_of(ctx, foe)
    notes = [habits.tactic, habits.side and f"side: {habits.side}"]
    if foes.sheet_of(ctx, ctx.scene, foe) is None:
        notes = ["no longer exists"]
    elif foe.kept:
        notes.insert(0, "kept" if foe.is_itself else "copies")
    noted = ", ".join(filter(None, notes))
    return plain(foes.name_of(ctx, foe) + f" × {foe.count}" * (foe.count > 1) + (f" ({noted})" if noted else ""))


def _in_brief(ctx: CommandContext, name: str) -> str:
    return f"{bold(name)}: {' · '.join(_counted(ctx, foe) for foe in foes.prepared(ctx)[name])}"


async def as_they_stand(ctx: CommandContext) -> Scene:
    """A scene with no fight, in which everyone who lasts is free and has the latest sheet. For reading only."""
    sheets = await characters.current_sheets(ctx)
    return replace(ctx.scene, fight=None, cast={key: sheets[key] for key in ctx.scene.cast}, busy={})


@commands.slash("encounter show", "The prepared fights", reads=True, name=("Just this one, with sheets", ENCOUNTER))
async def show(ctx: CommandContext, name: str | None = None) -> Reply:
    if name is None:
        if not (lines := [f"- {_in_brief(ctx, name)}" for name in foes.prepared(ctx)]):
            return Reply("No fights are prepared yet. `/encounter add` makes one, and posts nothing.")
        return Reply("\n".join([*lines, small(_NEXT)]))
    name, scene = named(ctx, name), await as_they_stand(ctx)
    lines = [bold(name)]
    for foe in foes.prepared(ctx)[name]:
        sheet = foes.sheet_of(ctx, scene, foe)
        state = f": {state_of(ctx.game.row(sheet, None, secrets=True))}" if sheet and foe.is_itself else ""
        lines += [_counted(ctx, foe) + state, *([small(plain(summary(ctx.game, sheet)))] if sheet else [])]
    return Reply("\n".join([*lines, "", small(_NEXT)]))


@commands.slash(
    "encounter delete",
    "Forget a prepared fight, or take an NPC out of it",
    name=("Which encounter", ENCOUNTER),
    npc=("Take out only this one", completers.one_of(foe_names)),
)
def delete(ctx: CommandContext, name: str, npc: str | None = None) -> Reply:
    name, encounters = named(ctx, name), foes.prepared(ctx)
    if npc is not None:
        who = names.pick_word(npc, _names_in(ctx, name), f"NPC in {name}")
        if left := [foe for foe in encounters[name] if foes.name_of(ctx, foe) != who]:
            encounters[name] = left
            ctx.describe(f"the taking of {who} out of {name}", privacy="preparation")
            return Reply(f"{bold(who)} is out of it.\n{_in_brief(ctx, name)}")
    del encounters[name]
    ctx.describe(f"the deleting of {name}", privacy="preparation")
    return Reply(f"The encounter {bold(name)} is deleted. /gm undo takes that back.")


def require_unused(ctx: CommandContext, npc: Sheet) -> None:
    if used := [name for name, listed in foes.prepared(ctx).items() if any(foe.kept == npc.id for foe in listed)]:
        raise Refused(f"{npc.name} is wanted for {names.listed(used)}. /encounter delete takes an NPC out of one.")


@commands.slash("npc drop", "Stop keeping an NPC", name=("Which NPC", completers.one_of(kept.kept_names)))
def drop_npc(ctx: CommandContext, name: str) -> Reply:
    sheet = kept.named(ctx, name)
    require_unused(ctx, sheet)
    return kept.drop(ctx, sheet)
