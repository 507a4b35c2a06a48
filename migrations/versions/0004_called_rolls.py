"""GMs' calls for rolls."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "called_rolls",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("campaign_id", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("home_id", sa.BigInteger, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        sa.Column("last_key", sa.Text, nullable=False),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("slip", sa.BigInteger, nullable=False),
    )
    op.create_index("ix_called_rolls_channel", "called_rolls", ["campaign_id", "channel_id", "open"])
    op.create_index("ix_called_rolls_guild", "called_rolls", ["guild_id", "open"])
    op.create_index("ix_called_rolls_due", "called_rolls", ["due_at"])
