"""Campaigns, characters, fights, their records and the outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def owned() -> sa.Column[str]:
    return sa.Column("campaign_id", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.Text, primary_key=True),
        *required(sa.BigInteger, "guild_id"),
        *required(sa.Integer, "format"),
        *required(sa.Text, "body", "staff"),
    )
    op.create_table("channels", sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False), owned())
    op.create_table(
        "characters",
        sa.Column("id", sa.Text, primary_key=True),
        owned(),
        *required(sa.Integer, "format", "position"),
        *required(sa.Text, "body"),
    )
    op.create_table(
        "fights",
        sa.Column("id", sa.Text, primary_key=True),
        owned(),
        *required(sa.BigInteger, "guild_id", "channel_id", "home_id", "slip"),
        *required(sa.Boolean, "live", "board_pinned"),
        *required(sa.Integer, "format", "board_wanted", "board_shown"),
        sa.Column("latest_in", sa.BigInteger),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("board_id", sa.BigInteger),
        *required(sa.Text, "state", "office"),
    )
    op.create_table(
        "records",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        owned(),
        *required(sa.BigInteger, "channel_id", "at"),
        *required(sa.Integer, "format", "round"),
        sa.Column("fight_id", sa.Text),
        sa.Column("user_id", sa.BigInteger),
        sa.Column("struck_from", sa.Integer),
        *required(sa.Text, "label", "reply", "events", "told"),
        sa.Column("undo", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "posts",
        sa.Column("id", SERIAL, primary_key=True),
        owned(),
        *required(sa.BigInteger, "guild_id", "channel_id", "at"),
        *required(sa.Integer, "format"),
        *required(sa.Text, "body"),
        sqlite_autoincrement=True,
    )
    op.create_table("notes", sa.Column("key", sa.Text, primary_key=True), *required(sa.Text, "value"))
    op.create_index("ix_campaigns_guild_id", "campaigns", ["guild_id"])
    op.create_index("ix_channels_campaign", "channels", ["campaign_id"])
    op.create_index("ix_characters_campaign", "characters", ["campaign_id"])
    op.create_index("ix_fights_latest", "fights", ["campaign_id", "latest_in"], unique=True)
    op.create_index("ix_fights_guild", "fights", ["guild_id"])
    op.create_index("ix_fights_due", "fights", ["due_at"])
    op.create_index("ix_records_channel", "records", ["campaign_id", "channel_id", "id"])
    op.create_index("ix_records_fight", "records", ["fight_id", "id"])
    op.create_index("ix_posts_channel", "posts", ["channel_id", "id"])
