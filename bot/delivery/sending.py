"""Getting one post into a channel, and finding out whether it is there already."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import discord

from bot import logs
from bot.delivery import access, widgets
from bot.delivery.render_queue import Picture
from bot.voice.markup import ROOM, length, mention, small, without_prose
from bot.voice.messages import Post

# How far our clock may be from Discord's.
_SKEW = 3600
_REF = re.compile(r"\n-# ref (\w+)\Z")
_TRIMMED = small("Discord would not let me post the words that went with this.")
_WITHHELD = "Discord would not let me post that. /fight status and /fight log have what happened."

log = logging.getLogger(__name__)


def only(users: list[int]) -> discord.AllowedMentions:
    return discord.AllowedMentions(everyone=False, roles=False, users=[discord.Object(user) for user in users[:100]])


def _versions(post: Post, text: str, picture: Picture | None) -> Iterator[tuple[str, bool, Picture | None]]:
    """Words, whether with buttons, and picture: each plainer than the last. The buttons are the last to go."""
    if picture:
        yield text, True, picture
    yield text, True, None
    if (trimmed := without_prose(text).strip()) and trimmed != text.strip():
        noted = f"{_TRIMMED}\n{trimmed}"
        yield noted if length(noted) <= ROOM else trimmed, True, None
    yield " ".join([_WITHHELD, *map(mention, post.pings[:50])]), True, None
    if post.pings and post.rows:
        yield _WITHHELD, True, None
    if post.pings or post.rows:
        yield _WITHHELD, False, None


async def send(channel: discord.PartialMessageable, post: Post, text: str, picture: Picture | None) -> int | None:
    """The message's id, or None if AutoMod lets no version through. The nonce makes discord.py's retries safe."""
    refusal: discord.HTTPException | None = None
    for words, with_buttons, shown in _versions(post, text, picture):
        extras: dict[str, Any] = {"file": shown.file()} if shown else {}
        if post.rows and with_buttons:
            try:
                extras["view"] = widgets.view_of(post.rows, mark=post.mark)
            except ValueError:
                log.exception("The buttons of post %s could not be laid out", post.mark)
        if "view" not in extras:
            words += "\n" + small(f"ref {post.mark}")
        try:
            return (await channel.send(words, nonce=post.mark, allowed_mentions=only(post.pings), **extras)).id
        except discord.HTTPException as error:
            if not (access.refuses_body(error) or (shown and error.status == 403)):
                raise
            log.warning("Discord refused a version of post %s in %s: %s", post.mark, channel.id, logs.cause(error))
            refusal = error
    if refusal and refusal.code not in access.AUTOMOD:
        # The plainest words cannot be at fault, so the channel is.
        raise refusal
    return None


async def find(channel: discord.PartialMessageable, author: int, post: Post, written_at: int) -> int | None:
    """The message of this post, if it is in the channel's history already.

    A nonce guards against a repeat only for a few minutes. Posts go one at a time, so if this one was sent,
    it is the newest with a mark.
    """
    with suppress(discord.Forbidden):
        async for message in channel.history(limit=None):
            if message.author.id == author and (mark := _mark_of(message)):
                return message.id if mark == post.mark else None
            if message.created_at.timestamp() < written_at - _SKEW:
                break
    return None


def _mark_of(message: discord.Message) -> str:
    items = (item for row in message.components for item in getattr(row, "children", ()))
    hidden = (getattr(next(items, None), "custom_id", None) or "").partition("#")[2]
    shown = _REF.search(message.content)
    return hidden or (shown[1] if shown else "")
