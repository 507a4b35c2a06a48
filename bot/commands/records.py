"""/fight log and /fight export."""

from typing import Any, cast

import discord
from discord import app_commands

from bot.commands.fights import fight as group
from bot.commands.reception import call_of, reception_of
from bot.commands.slash import slash
from bot.referee import chronicle, keepsake, logbook
from bot.referee.desk import Desk
from bot.referee.suggestions import MOST
from bot.voice.markup import clipped
from bot.voice.messages import Reply
from rules.names import fold

WHICH = "An earlier fight of this channel; by default, the latest"


@slash(
    group,
    "log",
    "Read back what has happened",
    reads=True,
    since_i_acted="Start from your own last command",
    fight=WHICH,
)
async def log(desk: Desk, since_i_acted: bool = False, fight: str | None = None) -> Reply:
    return await logbook.show(desk, fight, since_i_acted)


@slash(
    group,
    "export",
    "The whole fight as a file to keep",
    reads=True,
    format="html: a page, the default. bbcode: for a forum. json: for programs",
    fight=WHICH,
    secrets="GM: include the NPCs' sheets and hidden numbers",
)
async def export(
    desk: Desk, format: keepsake.Format = "html", fight: str | None = None, secrets: bool = False
) -> Reply:
    return await keepsake.export(desk, fight, format, secrets)


async def _fights_here(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    fights = await reception_of(interaction).referee.look(call_of(interaction), chronicle.fights_here)
    found = [clipped(label, 100) for label in fights if fold(typed) in fold(label)]
    return [app_commands.Choice(name=label, value=label) for label in found[:MOST]]


for _name in ("log", "export"):
    cast(app_commands.Command[Any, ..., None], group.get_command(_name)).autocomplete("fight")(_fights_here)
