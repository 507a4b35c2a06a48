"""/server."""

import discord

from bot.features.servers import founding
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.messages import Reply

commands = Commands()

commands.group("server", "Server manager: settings for the whole server")


@commands.slash(
    "server founders",
    "Server manager: choose who may take a channel for a campaign",
    who="Managers always may; anyone, until you change it",
    role="With who:role, the role whose members may",
)
async def set_founders(ctx: CommandContext, who: founding.Who, role: discord.Role | None = None) -> Reply:
    return await founding.set_founders(ctx, who, role.id if role else None)
