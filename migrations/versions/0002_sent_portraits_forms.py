"""The message that each post became, portraits, and forms that can be reopened."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "sent",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("campaign_id", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger, nullable=False),
        sa.Column("mark", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sent_campaign", "sent", ["campaign_id"])
    op.create_index("ix_sent_message", "sent", ["channel_id", "message_id"])
    op.create_index("ix_sent_mark", "sent", ["mark"])
    op.create_table(
        "portraits",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("campaign_id", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False),
        sa.Column("png", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_portraits_campaign", "portraits", ["campaign_id"])
    op.create_table(
        "forms",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("action", sa.Text, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("ix_forms_at", "forms", ["at"])
