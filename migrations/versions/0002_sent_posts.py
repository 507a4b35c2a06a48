"""The message that each post became."""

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
