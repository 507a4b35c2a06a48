"""A command as it reaches the referee, and what came of it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from bot.voice.messages import Post, Reply
from rules.events import Event

if TYPE_CHECKING:
    from bot.referee.referee import Referee


@dataclass(frozen=True)
class Request:
    # Unique to this command: a second request with the same key does nothing. It is short enough for a button's id.
    key: str
    guild: int
    channel: int
    # The channel or forum that a thread is in; otherwise the channel itself.
    home: int
    # None for a deadline, or anything else that the bot does by itself.
    user: int | None = None
    manages_server: bool = False
    # What undo calls it, such as "/gm set".
    label: str = ""
    # Whether the bot may post embeds there, if Discord has said.
    embeds: bool | None = None
    user_name: str = ""
    # What this server calls her, and her roles on it.
    display_name: str = ""
    roles: frozenset[int] = frozenset()


@dataclass
class Outcome:
    request: Request
    refused: bool = False
    dice: list[int] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    # The channels that have new posts waiting.
    posted_in: list[int] = field(default_factory=list)
    # The fight whose board is now stale.
    board: str | None = None
    due_at: int | None = None


Observer = Callable[[Outcome], None]


@dataclass
class Handled:
    """What a handler returns in place of a bare reply, when the referee is not to go on as usual."""

    reply: Reply
    # Whether /gm undo stops at this command.
    undo_step: Literal["if changed", "always", "never"] = "if changed"
    # Whether the fight then plays on until somebody must be asked.
    plays_on: bool = True
    # The keys of the asks that are due a reminder.
    reminded: frozenset[str] = frozenset()
    # For a rewind: how far each record that it struck out was struck before.
    strikes: dict[int, int | None] = field(default_factory=dict)
    # Posts that the handler has laid out for itself.
    posts: list[Post] = field(default_factory=list)
    # Posts for other channels, by channel.
    elsewhere: dict[int, list[Post]] = field(default_factory=dict)
    # For a call for rolls: when the timer must next look at it.
    due_at: int | None = None
    # Work that needs transactions of its own, done once this one is closed. What it returns is the reply.
    afterwards: "Callable[[Referee], Awaitable[Reply]] | None" = None


Result = Reply | Handled
