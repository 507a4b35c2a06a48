"""Queries for finding all that is kept of one member, and for rewriting it."""

from typing import NamedTuple

from sqlalchemy import delete, exists, false, or_, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import campaigns, channels, characters, fights, forms, posts, records


class Place(NamedTuple):
    channel: int
    home: int


class UndoStep(NamedTuple):
    id: int
    channel: int
    user: int | None


async def servers(connection: AsyncConnection) -> list[int]:
    return sorted(await connection.scalars(union(select(campaigns.c.guild_id), select(forms.c.guild_id))))


async def is_a_place(connection: AsyncConnection, snowflake: int) -> bool:
    """Whether it is the id of a server, a channel or a thread that is known here."""
    places = (campaigns.c.guild_id, channels.c.id, fights.c.channel_id, records.c.channel_id)
    return bool(await connection.scalar(select(or_(*(exists().where(column == snowflake) for column in places)))))


async def campaign_ids(connection: AsyncConnection, guild: int) -> list[str]:
    return list(await connection.scalars(select(campaigns.c.id).where(campaigns.c.guild_id == guild)))


async def may_be_in(connection: AsyncConnection, campaign: str, member: int) -> bool:
    """Whether the campaign has the member's id, or prose with anyone's name after an @."""
    written = str(member)
    in_record = or_(
        records.c.user_id == member,
        records.c.events.contains("@"),
        *(column.contains(written) for column in (records.c.events, records.c.told, records.c.reply)),
    )
    in_fight = or_(fights.c.state.contains("@"), fights.c.state.contains(written), fights.c.office.contains(written))
    anywhere = or_(
        exists().where(campaigns.c.id == campaign, campaigns.c.staff.contains(written)),
        exists().where(characters.c.campaign_id == campaign, characters.c.body.contains(written)),
        exists().where(records.c.campaign_id == campaign, in_record),
        exists().where(fights.c.campaign_id == campaign, in_fight),
        exists().where(posts.c.campaign_id == campaign, posts.c.body.contains(written)),
    )
    return bool(await connection.scalar(select(anywhere)))


async def record_ids(connection: AsyncConnection, campaign: str, after: int = 0) -> list[int]:
    query = select(records.c.id).where(records.c.campaign_id == campaign, records.c.id > after).order_by(records.c.id)
    found = await connection.stream_scalars(query)
    return [record async for part in found.partitions(5000) for record in part]


async def fight_ids(connection: AsyncConnection, campaign: str, *, live: bool = False) -> list[str]:
    query = select(fights.c.id).where(fights.c.campaign_id == campaign)
    return list(await connection.scalars(query.where(fights.c.live) if live else query))


async def is_latest(connection: AsyncConnection, fight: str) -> bool:
    return await connection.scalar(select(fights.c.latest_in).where(fights.c.id == fight)) is not None


async def live_places(connection: AsyncConnection, campaign: str) -> list[Place]:
    query = select(fights.c.channel_id, fights.c.home_id).where(fights.c.campaign_id == campaign, fights.c.live)
    return list(map(Place._make, await connection.execute(query)))


async def undo_steps(connection: AsyncConnection, campaign: str) -> list[UndoStep]:
    wanted = select(records.c.id, records.c.channel_id, records.c.user_id)
    found = await connection.stream(wanted.where(records.c.campaign_id == campaign, records.c.undo.is_not(None)))
    return [UndoStep._make(row) async for part in found.partitions(2000) for row in part]


async def undo_of(connection: AsyncConnection, record: int) -> bytes | None:
    packed: bytes | None = await connection.scalar(select(records.c.undo).where(records.c.id == record))
    return packed


async def waiting_posts(connection: AsyncConnection, campaign: str, after: int, limit: int) -> dict[int, str]:
    """The bodies of some of the campaign's waiting posts, by id."""
    query = select(posts.c.id, posts.c.body).where(posts.c.campaign_id == campaign, posts.c.id > after)
    return {row.id: row.body for row in await connection.execute(query.order_by(posts.c.id).limit(limit))}


async def forms_of(connection: AsyncConnection, guild: int, member: int) -> list[str]:
    own = select(forms.c.body).where(forms.c.guild_id == guild, forms.c.user_id == member)
    return list(await connection.scalars(own))


async def erase_forms(connection: AsyncConnection, guild: int, member: int) -> bool:
    """Erase the member's own forms, and any that name the member. Returns whether there were any."""
    about = or_(forms.c.user_id == member, forms.c.body.contains(str(member)))
    return bool((await connection.execute(delete(forms).where(forms.c.guild_id == guild, about))).rowcount)


async def note_erasure(connection: AsyncConnection) -> None:
    """Tell `SqliteUpkeep` that the file may hold scraps which must go, by a DELETE that matches no row."""
    await connection.execute(delete(campaigns).where(false()))
