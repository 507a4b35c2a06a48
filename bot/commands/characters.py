"""/character and /template, in any game."""

import discord

from bot.commands.slash import Count, group, slash
from bot.referee import characters, fights
from bot.referee.desk import Desk
from bot.voice.messages import Reply
from rules.state import Tactic

character = group("character", "Make, see and change characters")
template = group("template", "GM: saved NPCs")
_TEMPLATE = ("Which template", "template")


@slash(
    character,
    "show",
    "A sheet, and what each wound still needs",
    reads=True,
    name=("Whose; by default yours", "character"),
)
async def show(desk: Desk, name: str | None = None) -> Reply:
    return await characters.show(desk, name)


@slash(character, "list", "Everyone in the campaign", reads=True)
async def list_all(desk: Desk) -> Reply:
    return await characters.list_all(desk)


@slash(character, "retire", "Take a character off the register")
def retire(desk: Desk, as_: str | None = None) -> Reply:
    return characters.retire(desk, as_)


@slash(character, "give", "Hand a character to another player", player="The new player")
def give(desk: Desk, player: discord.User, as_: str | None = None) -> Reply:
    return characters.hand_over(desk, desk.character(as_), player.id)


@slash(
    template,
    "save",
    "Keep an NPC of the latest fight for another day",
    npc=("Which NPC", "combatant"),
    name="What to save it as",
)
def save(desk: Desk, npc: str, name: str | None = None) -> Reply:
    return characters.save_template(desk, npc, name)


@slash(template, "use", "Add a saved NPC to the fight", name=_TEMPLATE)
def use(desk: Desk, name: str, count: Count = 1, tactic: Tactic | None = None, side: str | None = None) -> Reply:
    return fights.use_template(desk, name, count, tactic, side)


@slash(template, "list", "The saved NPCs", reads=True)
def list_templates(desk: Desk) -> Reply:
    return characters.list_templates(desk)


@slash(template, "delete", "Forget a saved NPC", name=_TEMPLATE)
def delete(desk: Desk, name: str) -> Reply:
    return characters.delete_template(desk, name)
