"""/character and /template, in any game."""

import discord

from bot.features.characters import characters, templates
from bot.features.npcs import adding
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee import naming
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.state import Tactic

commands = Commands()

commands.group("character", "Make, see and change characters")
commands.group("template", "GM: saved kinds of NPC")
_TEMPLATE = ("Which template", completers.one_of(templates.template_names))


@commands.slash(
    "character show",
    "A sheet, and what each wound still needs",
    reads=True,
    name=("Whose; by default yours", completers.CHARACTER),
)
async def show(ctx: CommandContext, name: str | None = None) -> Reply:
    return await characters.show(ctx, name)


@commands.slash("character list", "Everyone in the campaign", reads=True)
async def list_all(ctx: CommandContext) -> Reply:
    return await characters.list_all(ctx)


@commands.slash("character retire", "Take a character off the register")
def retire(ctx: CommandContext, as_: str | None = None) -> Reply:
    return characters.retire(ctx, as_)


@commands.slash("character give", "Hand a character to another player", player="The new player")
def give(ctx: CommandContext, player: discord.User, as_: str | None = None) -> Reply:
    return characters.hand_over(ctx, naming.character(ctx, as_), player.id)


@commands.slash(
    "template save",
    "Save an NPC, unhurt, to make more like it",
    npc=("Which NPC", completers.COMBATANT),
    name="What to save it as",
)
def save(ctx: CommandContext, npc: str, name: str | None = None) -> Reply:
    return templates.save_template(ctx, npc, name)


@commands.slash("template use", "Add a saved NPC to the fight", name=_TEMPLATE)
def use(
    ctx: CommandContext, name: str, count: Count = 1, tactic: Tactic | None = None, side: str | None = None
) -> Reply:
    return adding.use_template(ctx, name, count, tactic, side)


@commands.slash("template list", "The saved NPCs", reads=True)
def list_templates(ctx: CommandContext) -> Reply:
    return templates.list_templates(ctx)


@commands.slash("template delete", "Forget a saved NPC", name=_TEMPLATE)
def delete(ctx: CommandContext, name: str) -> Reply:
    return templates.delete_template(ctx, name)
