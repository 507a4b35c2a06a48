"""The schema. Times are Unix seconds; game state is JSON text. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

# The version of the JSON in a row.
FORMAT = 2

metadata = MetaData()
_SERIAL = BigInteger().with_variant(Integer, "sqlite")


def _campaign_id() -> Column[str]:
    return Column("campaign_id", Text, ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False)


def _format() -> Column[int]:
    return Column("format", Integer, nullable=False, default=FORMAT)


campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Text, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    _format(),
    # What undo restores, and what it does not.
    Column("body", Text, nullable=False),
    Column("staff", Text, nullable=False),
)

channels = Table(
    "channels",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _campaign_id(),
    Index("ix_channels_campaign", "campaign_id"),
)

characters = Table(
    "characters",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign_id(),
    _format(),
    Column("position", Integer, nullable=False),
    Column("body", Text, nullable=False),
    Index("ix_characters_campaign", "campaign_id"),
)

fights = Table(
    "fights",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign_id(),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    # The channel or forum that a thread is in; otherwise the channel itself.
    Column("home_id", BigInteger, nullable=False),
    # The channel again, while this is its latest fight.
    Column("latest_in", BigInteger),
    Column("live", Boolean, nullable=False),
    _format(),
    # What undo restores, and what it does not.
    Column("state", Text, nullable=False),
    Column("office", Text, nullable=False),
    Column("due_at", BigInteger),
    # Seconds of outage not yet added to the deadlines in `office`.
    Column("slip", BigInteger, nullable=False, default=0),
    Column("board_id", BigInteger),
    Column("board_pinned", Boolean, nullable=False, default=False),
    # The board is stale while these differ.
    Column("board_wanted", Integer, nullable=False, default=0),
    Column("board_shown", Integer, nullable=False, default=0),
    Index("ix_fights_latest", "campaign_id", "latest_in", unique=True),
    Index("ix_fights_guild", "guild_id"),
    Index("ix_fights_due", "due_at"),
)

# A GM's call for rolls. What was asked and answered is in the records that `body` names.
called_rolls = Table(
    "called_rolls",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign_id(),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("home_id", BigInteger, nullable=False),
    Column("at", BigInteger, nullable=False),
    _format(),
    Column("body", Text, nullable=False),
    Column("open", Boolean, nullable=False),
    # The key of its latest record that stands. An undo of that one opens it again.
    Column("last_key", Text, nullable=False),
    Column("due_at", BigInteger),
    # Seconds of outage not yet added to the deadline in `body`.
    Column("slip", BigInteger, nullable=False, default=0),
    Index("ix_called_rolls_channel", "campaign_id", "channel_id", "open"),
    Index("ix_called_rolls_guild", "guild_id", "open"),
    Index("ix_called_rolls_due", "due_at"),
)

records = Table(
    "records",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    # The interaction's id, so that a repeat does nothing.
    Column("key", Text, nullable=False, unique=True),
    _campaign_id(),
    Column("channel_id", BigInteger, nullable=False),
    Column("fight_id", Text),
    Column("user_id", BigInteger),
    Column("at", BigInteger, nullable=False),
    _format(),
    Column("round", Integer, nullable=False),
    Column("label", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("events", Text, nullable=False),
    # The passage that was posted for each event.
    Column("told", Text, nullable=False),
    # Empty once it has been undone, or can no longer be.
    Column("undo", LargeBinary),
    # Events from this index on were taken back.
    Column("struck_from", Integer),
    Index("ix_records_channel", "campaign_id", "channel_id", "id"),
    Index("ix_records_fight", "fight_id", "id"),
    sqlite_autoincrement=True,
)

posts = Table(
    "posts",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _campaign_id(),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("at", BigInteger, nullable=False),
    _format(),
    Column("body", Text, nullable=False),
    Index("ix_posts_channel", "channel_id", "id"),
    sqlite_autoincrement=True,
)

# The message that each post became, so that it can be edited, and is not sent twice.
sent = Table(
    "sent",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _campaign_id(),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger, nullable=False),
    Column("mark", Text, nullable=False),
    Index("ix_sent_campaign", "campaign_id"),
    Index("ix_sent_message", "channel_id", "message_id"),
    Index("ix_sent_mark", "mark"),
    sqlite_autoincrement=True,
)

# By the id of a character or an NPC. Undo does not touch it.
portraits = Table(
    "portraits",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign_id(),
    Column("png", LargeBinary, nullable=False),
    Index("ix_portraits_campaign", "campaign_id"),
)

# The form of each kind that a member last opened, with what she typed if it was refused.
forms = Table(
    "forms",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("action", Text, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
    Index("ix_forms_at", "at"),
)

# A server that has a row lets only its managers, and the members of this role, found campaigns.
founders = Table(
    "founders",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("role_id", BigInteger),
)

notes = Table(
    "notes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
