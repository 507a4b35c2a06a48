"""What the bot may do in a channel, and what Discord's refusals mean."""

import aiohttp
import discord

INVITE_PERMISSIONS = 2252109051448320

UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
GONE = (10003, 10004)
NO_ACCESS = (50001, 50013, 160005)
BODY_REFUSED = (50035, 200000, 200001, 240000)
ARCHIVED = 50083

# All that a request can raise through no fault of ours.
FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError, TimeoutError)


def code_of(error: BaseException) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def missing(permissions: discord.Permissions, *, in_thread: bool) -> list[str]:
    """The names of the permissions that posting needs and the bot lacks."""
    needed = {"View Channel": permissions.view_channel}
    if in_thread:
        needed["Send Messages in Threads"] = permissions.send_messages_in_threads
    else:
        needed["Send Messages"] = permissions.send_messages
    return [name for name, held in needed.items() if not held]


def permissions_in(client: discord.Client, guild_id: int, home: int) -> discord.Permissions | None:
    """As the cache has them, if it does."""
    guild = client.get_guild(guild_id)
    channel = guild.get_channel(home) if guild else None
    return channel.permissions_for(guild.me) if guild and guild.me and channel else None


def remedy(code: int, lacking: list[str]) -> str:
    if code in GONE:
        return "The channel is gone. The fight is kept, paused: use /fight move in another channel of the campaign."
    if code == 160005:
        return "The thread is locked. Unlock it, or use /fight move in another."
    return f"Please give me {' and '.join(lacking or ['View Channel', 'Send Messages (in Threads, too)'])} there."
