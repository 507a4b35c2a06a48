"""Queries on the posts that have yet to reach Discord."""

from sqlalchemy import BigInteger, bindparam, delete, func, insert, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import PostRow, columns
from bot.store.shards import Shards
from bot.store.tables import posts, sent

BATCH = 20
_ADD = insert(posts).inline()
_QUEUE = (
    select(*columns(posts, PostRow._fields))
    .where(posts.c.channel_id == bindparam("channel"))
    .order_by(posts.c.id)
    .limit(BATCH)
)
_REMOVE = delete(posts).where(posts.c.id == bindparam("post"))


async def add(
    connection: AsyncConnection, campaign: str, guild: int, channel: int, now: int, bodies: list[str]
) -> None:
    place = {"campaign_id": campaign, "guild_id": guild, "channel_id": channel, "at": now}
    await connection.execute(_ADD, [{**place, "body": body} for body in bodies])


async def queue(connection: AsyncConnection, channel: int) -> list[PostRow]:
    return list(map(PostRow._make, await connection.execute(_QUEUE, {"channel": channel})))


async def remove(connection: AsyncConnection, post: int) -> None:
    await connection.execute(_REMOVE, {"post": post})


async def channels_waiting(connection: AsyncConnection, shards: Shards) -> list[int]:
    return list(await connection.scalars(select(posts.c.channel_id).where(shards.own(posts.c.guild_id)).distinct()))


async def note_sent(connection: AsyncConnection, post: int, mark: str, message: int) -> None:
    """Call it before the post is removed. It does nothing if the post has gone with its campaign."""
    values = select(posts.c.campaign_id, posts.c.channel_id, literal(message, BigInteger), literal(mark))
    names = ["campaign_id", "channel_id", "message_id", "mark"]
    await connection.execute(insert(sent).from_select(names, values.where(posts.c.id == post)))


async def message_of(connection: AsyncConnection, channel: int, mark: str) -> int | None:
    query = select(func.max(sent.c.message_id)).where(sent.c.mark == mark, sent.c.channel_id == channel)
    message: int | None = await connection.scalar(query)
    return message


async def latest_message(connection: AsyncConnection, channel: int) -> int | None:
    query = select(func.max(sent.c.message_id)).where(sent.c.channel_id == channel)
    message: int | None = await connection.scalar(query)
    return message


async def mark_of(connection: AsyncConnection, channel: int, message: int) -> str | None:
    query = select(sent.c.mark).where(sent.c.channel_id == channel, sent.c.message_id == message)
    mark: str | None = await connection.scalar(query)
    return mark
