"""Mentions in prose, turned into names before it is kept."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.delivery import access

_MENTION = re.compile(r"<@([!&]?)(\d{15,19})>")
_PATIENCE = 5


async def with_names(interaction: discord.Interaction, text: str, known: Iterable[discord.abc.User] = ()) -> str:
    """`known` are people who came with the interaction. Any others are asked for on the gateway."""
    wanted = {int(user) for kind, user in _MENTION.findall(text) if kind != "&"}
    names = {person.id: person.display_name for person in (interaction.user, *known)}
    guild = interaction.guild
    if guild and (unknown := sorted(wanted - set(names))[:100]):
        with suppress(*access.FAULTS, RuntimeError):
            async with asyncio.timeout(_PATIENCE):
                names |= {
                    one.id: one.display_name
                    for one in await guild.query_members(user_ids=unknown, limit=100, cache=False)
                }

    def name(found: re.Match[str]) -> str:
        role = guild.get_role(int(found[2])) if guild and found[1] == "&" else None
        called = role.name if role else names.get(int(found[2]), "someone")
        return "@" + re.sub(r"[\\*_~|<]", r"\\\g<0>", called.removeprefix("@"))

    return _MENTION.sub(name, text)
