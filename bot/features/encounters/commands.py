"""/encounter, and /npc drop, which must not leave an encounter short."""

from bot.features.encounters import encounters, foes
from bot.features.npcs import kept
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.state import Tactic

commands = Commands()

commands.group("encounter", "GM: fights prepared in secret")

ENCOUNTER = completers.one_of(encounters.encounter_names)


@commands.slash(
    "encounter add",
    "Put an NPC in a prepared fight; nothing is posted",
    only="gm",
    name=("The encounter, new or old", ENCOUNTER),
    npc=("A kept NPC, a template or a ready-made enemy", completers.one_of(foes.on_offer)),
    count="How many; several of a kept NPC are unhurt copies",
)
def add(
    ctx: CommandContext, name: str, npc: str, count: Count = 1, side: str | None = None, tactic: Tactic | None = None
) -> Reply:
    return encounters.add(ctx, name, npc, count, side, tactic)


@commands.slash(
    "encounter show", "The prepared fights", only="gm", reads=True, name=("Just this one, with sheets", ENCOUNTER)
)
async def show(ctx: CommandContext, name: str | None = None) -> Reply:
    return await encounters.show(ctx, name)


@commands.slash(
    "encounter delete",
    "Forget a prepared fight, or take an NPC out of it",
    only="gm",
    name=("Which encounter", ENCOUNTER),
    npc=("Take out only this one", completers.one_of(encounters.foe_names)),
)
def delete(ctx: CommandContext, name: str, npc: str | None = None) -> Reply:
    return encounters.delete(ctx, name, npc)


@commands.slash("npc drop", "Stop keeping an NPC", only="gm", name=("Which NPC", completers.one_of(kept.kept_names)))
def drop_npc(ctx: CommandContext, name: str) -> Reply:
    sheet = kept.named(ctx, name)
    encounters.require_unused(ctx, sheet)
    return kept.drop(ctx, sheet)
