"""The result of one step at the table, and the exceptions that a step can raise."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Payload = dict[str, Any]


@dataclass(frozen=True)
class Message:
    """One of the bot's messages, as it stood when it was sent, edited or read."""

    text: str
    private: bool
    pings: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    edited: bool = False
    pinned: bool = False
    reader: str | None = None
    id: int = 0
    channel_id: int = 0
    sent_at: float = 0.0
    components: list[Payload] = field(default_factory=list, repr=False)


class Form(NamedTuple):
    title: str
    fields: list[str]


class Choice(NamedTuple):
    name: str
    value: str | int | float


@dataclass(frozen=True)
class Step:
    refused: bool = False
    dice: list[int] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    fight: Any = None
    characters: dict[str, Any] = field(default_factory=dict)
    form: Form | None = None

    @property
    def public(self) -> str:
        return "\n".join(message.text for message in self.messages if not message.private)

    @property
    def private(self) -> str:
        return "\n".join(message.text for message in self.messages if message.private)

    @property
    def posts(self) -> list[Message]:
        """The new public messages, without the edits."""
        return [message for message in self.messages if not message.private and not message.edited]

    @property
    def pings(self) -> list[str]:
        return sorted({name for message in self.messages for name in message.pings})


class ScriptError(Exception):
    """A line that cannot be read, or that names a command, option or button that is not there."""


class BotFault(Exception):
    """The bot raised, logged an error or left somebody unanswered. `step` is what people saw."""

    def __init__(self, faults: list[str], step: Step) -> None:
        super().__init__("\n".join(faults))
        self.step = step


class UnexpectedRefusal(Exception):
    """A line of `Table.play` was refused, and no `? refused` followed it."""
