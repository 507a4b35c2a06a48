"""Queries for a host who wants to know how things stand."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import StuckChannel
from bot.store.tables import campaigns, characters, fights, posts


async def totals(connection: AsyncConnection) -> dict[str, int]:
    counted = select(func.count())
    queries = {
        "campaign": counted.select_from(campaigns),
        "character": counted.select_from(characters),
        "live fight": counted.where(fights.c.live),
    }
    return {name: await connection.scalar(query) or 0 for name, query in queries.items()}


async def posts_waiting_since(connection: AsyncConnection, moment: int) -> list[StuckChannel]:
    """A row for each channel whose oldest post is from before then, the longest wait first."""
    since, place = func.min(posts.c.at).label("since"), (posts.c.guild_id, posts.c.channel_id)
    query = select(*place, since, func.count().label("posts")).group_by(*place)
    return list(map(StuckChannel._make, await connection.execute(query.having(since < moment).order_by(since))))
