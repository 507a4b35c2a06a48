"""/character import."""

import asyncio
from typing import Any, Literal

import discord

from bot.features.characters import import_export
from bot.features.characters.files import reading
from bot.features.characters.files.decoding import LEGACY
from bot.interactions import members, uploads
from bot.interactions.slash import Commands, Invocation
from bot.referee.authority import STALE, is_gm
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.refusal import Refused
from rules.ruleset import RuleSet

commands = Commands()

Encoding = Literal[*LEGACY]  # type: ignore[valid-type]


async def _survey(ctx: CommandContext) -> tuple[RuleSet[Any, Any], bool, set[int]]:
    players = {sheet.player for sheet in ctx.scene.everyone() if sheet.player}
    return ctx.game, is_gm(ctx), players | set(ctx.gms)


@commands.slash(
    "character import",
    "Read a character or a cast from a file",
    prepares=True,
    file="CSV, .xlsx, .ods, JSON or a forum sheet; /character export gives one to copy",
    existing=import_export.ABOUT_EXISTING,
    player="GM: whose they all are, whatever the file says",
    encoding="For a CSV file that is not Unicode; western by default",
    confirm="Import it as I showed it, when I was not sure that I had read it rightly",
)
async def import_file(
    invocation: Invocation,
    file: discord.Attachment,
    existing: import_export.Existing | None = None,
    player: discord.User | None = None,
    encoding: Encoding | None = None,
    confirm: bool = False,
) -> Reply:
    """Read the file and look up its players, and only then open the transaction that imports it."""
    referee, request, interaction = invocation.referee, invocation.request, invocation.interaction
    game, by_gm, known = await referee.query(request, _survey)
    read = await asyncio.to_thread(reading.read, file.filename, await uploads.read(file), game, encoding)
    named = {entry.player for entry in read.entries if entry.player and not (player or import_export.is_npc(entry))}
    if by_gm and interaction.guild:
        players = await members.find(named, interaction.guild, known)
    else:
        players = members.only_caller(named, interaction.user)

    async def if_unchanged(ctx: CommandContext) -> Reply:
        if ctx.game is not game:
            raise Refused(STALE)
        return await import_export.import_file(
            ctx, read, players, player.id if player else None, existing, confirm=confirm
        )

    return await referee.write(request, if_unchanged)
