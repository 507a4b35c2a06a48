"""/npc and /template, in any game."""

from bot.features.npcs import adding, kept, templates
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options
from rules.state import Tactic

commands = Commands()

commands.group("npc", "GM: enemies, and NPCs who last")
commands.group("template", "GM: saved kinds of NPC")
_TEMPLATE = ("Which template", completers.one_of(templates.template_names))


@commands.slash(
    "npc add",
    "Add an NPC to the fight; with no fight, keep one in secret",
    only="gm",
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
    only="gm",
    name=("Which NPC", completers.one_of(kept.names_to_keep)),
)
def keep(ctx: CommandContext, name: str) -> Reply:
    return kept.keep(ctx, name)


@commands.slash("npc list", "The kept NPCs, and how they are", only="gm", reads=True)
async def list_all(ctx: CommandContext) -> Reply:
    return await kept.list_all(ctx)


@commands.slash(
    "template save",
    "Save an NPC, unhurt, to make more like it",
    only="gm",
    npc=("Which NPC", completers.COMBATANT),
    name="What to save it as",
)
def save(ctx: CommandContext, npc: str, name: str | None = None) -> Reply:
    return templates.save_template(ctx, npc, name)


@commands.slash("template use", "Add a saved NPC to the fight", only="gm", name=_TEMPLATE)
def use(
    ctx: CommandContext, name: str, count: Count = 1, tactic: Tactic | None = None, side: str | None = None
) -> Reply:
    return adding.use_template(ctx, name, count, tactic, side)


@commands.slash("template list", "The saved NPCs", only="gm", reads=True)
def list_templates(ctx: CommandContext) -> Reply:
    return templates.list_templates(ctx)


@commands.slash("template delete", "Forget a saved NPC", only="gm", name=_TEMPLATE)
def delete(ctx: CommandContext, name: str) -> Reply:
    return templates.delete_template(ctx, name)
