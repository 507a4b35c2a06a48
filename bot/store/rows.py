"""What the queries return. The fields are the columns of `tables.py`, where they are explained."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Column, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection


class CampaignRow(NamedTuple):
    id: str
    format: int
    body: str
    staff: str


class CharacterRow(NamedTuple):
    id: str
    position: int
    body: str


class FightRow(NamedTuple):
    id: str
    campaign_id: str
    guild_id: int
    channel_id: int
    home_id: int
    live: bool
    format: int
    state: str
    office: str
    # These two are its deadline's, which only a live fight has.
    due_at: int | None
    slip: int | None


class FightInCampaign(NamedTuple):
    campaign: CampaignRow
    fight: FightRow


class ChannelRows(NamedTuple):
    """A channel's campaign and its latest fight."""

    campaign: CampaignRow
    fight: FightRow | None
    # The earlier reply, if this command has been done already.
    repeat: str | None


class RecordRow(NamedTuple):
    """A stored command. `referee/history.py` reads these."""

    id: int
    key: str
    channel_id: int
    fight_id: str | None
    user_id: int | None
    at: int
    round: int
    label: str
    kind: str
    actor: str | None
    privacy: str
    played_round: int | None
    cues: str
    reply: str
    events: str
    told: str
    struck_from: int | None
    can_be_undone: bool


class Sent(NamedTuple):
    """A message that is in its channel."""

    message_id: int
    picture: str = ""
    pinned: bool = False


class PostRow(NamedTuple):
    id: int
    campaign_id: str
    guild_id: int
    channel_id: int
    at: int
    mark: str
    body: str


class StuckChannel(NamedTuple):
    guild_id: int
    channel_id: int
    # When its oldest waiting post was written.
    since: int
    posts: int


def columns(table: Table, fields: Iterable[str]) -> list[Column[Any]]:
    return [table.c[name] for name in fields]


async def upsert(connection: AsyncConnection, table: Table, **values: Any) -> None:
    """Insert a row, or overwrite the one that has its primary key."""
    row = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table).values(values)
    await connection.execute(row.on_conflict_do_update(index_elements=table.primary_key, set_=values))
