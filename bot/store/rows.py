"""What the queries return. The fields are the columns of `tables.py`, where they are explained."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Column, Table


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
    due_at: int | None
    slip: int
    board_id: int | None
    board_pinned: bool
    board_wanted: int
    board_shown: int


class FightInCampaign(NamedTuple):
    campaign: CampaignRow
    fight: FightRow


class ChannelRows(NamedTuple):
    """A channel's campaign and its latest fight."""

    campaign: CampaignRow
    fight: FightRow | None
    # The earlier reply, if this command has been done already.
    repeat: str | None


class DueFight(NamedTuple):
    id: str
    guild_id: int
    channel_id: int
    home_id: int
    due_at: int


class RecordRow(NamedTuple):
    """A command, as the log reads it."""

    id: int
    key: str
    channel_id: int
    fight_id: str | None
    user_id: int | None
    at: int
    round: int
    label: str
    events: str
    told: str
    struck_from: int | None


class UndoRow(NamedTuple):
    """A command, as undo reads it."""

    id: int
    key: str
    fight_id: str | None
    label: str
    undo: bytes
    struck_from: int | None


class PostRow(NamedTuple):
    id: int
    campaign_id: str
    guild_id: int
    channel_id: int
    at: int
    body: str


class StuckChannel(NamedTuple):
    guild_id: int
    channel_id: int
    # When its oldest waiting post was written.
    since: int
    posts: int


def columns(table: Table, fields: Iterable[str]) -> list[Column[Any]]:
    return [table.c[name] for name in fields]
