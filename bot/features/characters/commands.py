"""/character, in any game."""

import discord

from bot.features.characters import characters
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee import naming
from bot.referee.context import CommandContext
from bot.voice.messages import Reply

commands = Commands()

commands.group("character", "Make, see and change characters")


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
