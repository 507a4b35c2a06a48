"""Queries on campaigns, characters and fights. Those that every command runs are built once."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import StoreError
from bot.store.queries import log
from bot.store.rows import CampaignRow, ChannelRows, CharacterRow, FightInCampaign, FightRow, columns
from bot.store.tables import FORMAT, campaigns, channels, characters, deadlines, fights, posts, records

_CAMPAIGN = columns(campaigns, CampaignRow._fields)
_FIGHT_COLUMNS = [*columns(fights, FightRow._fields[:-2]), deadlines.c.due_at, deadlines.c.slip]
_ITS_DEADLINE = deadlines.c.owner == fights.c.id
_HERE = (
    select(
        *_CAMPAIGN, *_FIGHT_COLUMNS, select(records.c.reply).where(records.c.key == bindparam("key")).label("repeat")
    )
    .select_from(channels.join(campaigns))
    .outerjoin(fights, and_(fights.c.campaign_id == campaigns.c.id, fights.c.latest_in == bindparam("channel")))
    .outerjoin(deadlines, _ITS_DEADLINE)
    .where(channels.c.id == bindparam("home"), campaigns.c.guild_id == bindparam("guild"))
)
_LOCK = select(campaigns.c.id).join(channels).where(channels.c.id == bindparam("home")).with_for_update(of=campaigns)
_WITH_CAMPAIGN = (
    select(*_CAMPAIGN, *_FIGHT_COLUMNS).select_from(fights.join(campaigns)).outerjoin(deadlines, _ITS_DEADLINE)
)
_FIGHT = _WITH_CAMPAIGN.where(fights.c.id == bindparam("fight"))
_CAST = (
    select(*columns(characters, CharacterRow._fields))
    .where(characters.c.campaign_id == bindparam("campaign"))
    .order_by(characters.c.position)
)
_UPDATE_FIGHT = update(fights).where(fights.c.id == bindparam("fight"))
_UPDATE_CAMPAIGN = update(campaigns).where(campaigns.c.id == bindparam("campaign"))
_UPDATE_CHARACTER = update(characters).where(characters.c.id == bindparam("character"))


async def lock(connection: AsyncConnection, guild: int, home: int) -> None:
    """Hold this channel's campaign until the transaction ends. On SQLite a writer holds everything already."""
    if connection.dialect.name != "sqlite" and await connection.scalar(_LOCK, {"home": home}) is None:
        # Two people may be founding it at once.
        await connection.execute(select(func.pg_advisory_xact_lock(guild)))
        await connection.execute(_LOCK, {"home": home})


async def lock_campaign(connection: AsyncConnection, campaign: str) -> None:
    await connection.execute(select(campaigns.c.id).where(campaigns.c.id == campaign).with_for_update())


def _with_campaign(row: Sequence[Any]) -> FightInCampaign:
    return FightInCampaign(CampaignRow._make(row[: len(_CAMPAIGN)]), FightRow._make(row[len(_CAMPAIGN) :]))


async def here(connection: AsyncConnection, guild: int, home: int, channel: int, key: str) -> ChannelRows | None:
    """A channel's campaign and its latest fight, or None if it has no campaign."""
    found = await connection.execute(_HERE, {"guild": guild, "home": home, "channel": channel, "key": key})
    if (row := found.first()) is None:
        return None
    campaign, latest = _with_campaign(row[:-1])
    # The outer join gives a fight of nulls where there has been none.
    if max(campaign.format, latest.format or 0) > FORMAT:
        raise StoreError("This campaign was last played on a newer Headmistress. Whoever hosts her must upgrade.")
    return ChannelRows(campaign, latest if latest.id else None, row[-1])


async def fight(connection: AsyncConnection, fight_id: str) -> FightInCampaign | None:
    row = (await connection.execute(_FIGHT, {"fight": fight_id})).first()
    return _with_campaign(row) if row else None


async def campaign_at(
    connection: AsyncConnection, campaign: str, channel: int = 0
) -> tuple[CampaignRow, FightRow | None] | None:
    """A campaign by its id, with the latest fight of one of its channels."""
    latest = and_(fights.c.campaign_id == campaigns.c.id, fights.c.latest_in == channel)
    query = select(*_CAMPAIGN, *_FIGHT_COLUMNS).select_from(campaigns.outerjoin(fights, latest))
    found = await connection.execute(query.outerjoin(deadlines, _ITS_DEADLINE).where(campaigns.c.id == campaign))
    if (row := found.first()) is None:
        return None
    stored, fight = _with_campaign(row)
    return stored, fight if fight.id else None


async def cast(connection: AsyncConnection, campaign: str) -> list[CharacterRow]:
    return list(map(CharacterRow._make, await connection.execute(_CAST, {"campaign": campaign})))


async def campaigns_on(connection: AsyncConnection, guild: int) -> list[CampaignRow]:
    return list(
        map(CampaignRow._make, await connection.execute(select(*_CAMPAIGN).where(campaigns.c.guild_id == guild)))
    )


async def channels_of(connection: AsyncConnection, campaign: str) -> list[int]:
    return list(await connection.scalars(select(channels.c.id).where(channels.c.campaign_id == campaign)))


async def live_fights(connection: AsyncConnection, guild: int) -> list[FightInCampaign]:
    return list(
        map(_with_campaign, await connection.execute(_WITH_CAMPAIGN.where(fights.c.guild_id == guild, fights.c.live)))
    )


async def every_fight(connection: AsyncConnection) -> AsyncIterator[FightInCampaign]:
    async with connection.stream(_WITH_CAMPAIGN) as rows:
        async for row in rows:
            yield _with_campaign(row)


async def fights_of(connection: AsyncConnection, campaign: str) -> list[FightRow]:
    query = _WITH_CAMPAIGN.with_only_columns(*_FIGHT_COLUMNS).where(fights.c.campaign_id == campaign)
    return list(map(FightRow._make, await connection.execute(query)))


async def fights_in(connection: AsyncConnection, campaign: str, channel: int) -> list[tuple[str, str]]:
    """The `id` and `state` of each of the channel's fights, the oldest first."""
    opened = select(func.min(records.c.id)).where(records.c.fight_id == fights.c.id).scalar_subquery()
    here = (fights.c.campaign_id == campaign, fights.c.channel_id == channel)
    found = await connection.execute(select(fights.c.id, fights.c.state).where(*here).order_by(opened))
    return [(row.id, row.state) for row in found]


async def add_campaign(connection: AsyncConnection, campaign: str, guild: int, body: str, staff: str) -> None:
    await connection.execute(insert(campaigns), {"id": campaign, "guild_id": guild, "body": body, "staff": staff})


async def update_campaign(connection: AsyncConnection, campaign: str, body: str, staff: str) -> None:
    await connection.execute(_UPDATE_CAMPAIGN, {"campaign": campaign, "body": body, "staff": staff, "format": FORMAT})


async def erase_campaign(connection: AsyncConnection, campaign: str) -> None:
    await connection.execute(delete(campaigns).where(campaigns.c.id == campaign))


async def link(connection: AsyncConnection, campaign: str, channel: int) -> None:
    await connection.execute(insert(channels), {"id": channel, "campaign_id": campaign})


async def unlink(connection: AsyncConnection, channel: int) -> None:
    await connection.execute(delete(channels).where(channels.c.id == channel))


async def add_character(connection: AsyncConnection, campaign: str, character: str, position: int, body: str) -> None:
    values = {"id": character, "campaign_id": campaign, "position": position, "body": body}
    await connection.execute(insert(characters), values)


async def update_characters(connection: AsyncConnection, bodies: dict[str, str]) -> None:
    await connection.execute(
        _UPDATE_CHARACTER, [{"character": k, "body": v, "format": FORMAT} for k, v in bodies.items()]
    )


async def erase_character(connection: AsyncConnection, character: str) -> None:
    await connection.execute(delete(characters).where(characters.c.id == character))


async def add_fight(connection: AsyncConnection, **values: Any) -> None:
    await connection.execute(insert(fights), values)


async def update_fight(connection: AsyncConnection, fight_id: str, **values: Any) -> None:
    await connection.execute(_UPDATE_FIGHT, {"fight": fight_id, **values})


async def clear_channel(connection: AsyncConnection, campaign: str, channel: int) -> None:
    """Make way for another fight. Nothing before it can be undone, so the channel's undo data is dropped."""
    mine = (fights.c.campaign_id == campaign, fights.c.latest_in == channel)
    await connection.execute(update(fights).where(*mine).values(latest_in=None))
    await log.drop_undo_in(connection, campaign, channel)


async def move_fight(connection: AsyncConnection, row: FightRow, channel: int, home: int) -> None:
    """Move a fight to another channel, with its deadline and its undelivered posts."""
    await clear_channel(connection, row.campaign_id, row.channel_id)
    await clear_channel(connection, row.campaign_id, channel)
    place = {"channel_id": channel, "home_id": home}
    await update_fight(connection, row.id, latest_in=channel, **place)
    await connection.execute(update(deadlines).where(deadlines.c.owner == row.id).values(place))
    await connection.execute(update(posts).where(posts.c.channel_id == row.channel_id).values(channel_id=channel))
