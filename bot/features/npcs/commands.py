"""/npc, in any game."""

from bot.features.npcs import adding, kept
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options
from rules.state import Tactic

commands = Commands()

commands.group("npc", "GM: enemies, and NPCs who last")


@commands.slash(
    "npc add",
    "Add an NPC to the fight; with no fight, keep one in secret",
    name=("A new name, or a kept NPC's or a template's", completers.one_of(adding.known_names)),
)
def add(
    ctx: CommandContext,
    name: str,
    count: Count = 1,
    tactic: Tactic | None = None,
    side: str | None = None,
    *,
    game_options: Options,
) -> Reply:
    return adding.add_in_any_game(ctx, name, game_options, count, tactic, side)


@commands.slash(
    "npc keep",
    "Keep an NPC of the latest fight, wounds and all",
    name=("Which NPC", completers.one_of(kept.names_to_keep)),
)
def keep(ctx: CommandContext, name: str) -> Reply:
    return kept.keep(ctx, name)


@commands.slash("npc list", "The kept NPCs, and how they are", reads=True)
async def list_all(ctx: CommandContext) -> Reply:
    return await kept.list_all(ctx)


@commands.slash("npc drop", "Stop keeping an NPC", name=("Which NPC", completers.one_of(kept.kept_names)))
def drop(ctx: CommandContext, name: str) -> Reply:
    return kept.drop(ctx, name)
