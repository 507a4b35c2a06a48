"""Fetching a file that was attached to a command."""

import discord

from bot.delivery import access
from rules.refusal import Refused

LARGEST = 1_000_000


async def read(file: discord.Attachment) -> bytes:
    if file.size > LARGEST:
        raise Refused(f"That file is over {LARGEST // 1_000_000} MB, which no cast needs. Is it the right one?")
    return await fetch(file)


async def fetch(file: discord.Attachment) -> bytes:
    """Whatever its size."""
    try:
        return await file.read()
    except access.FAULTS:
        raise Refused("I could not fetch that file from Discord. Attach it again.") from None
