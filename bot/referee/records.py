"""What a command's record says of it, besides its events."""

from dataclasses import dataclass
from typing import Literal, TypedDict

# "return" is a command that only shows its caller to be back. "automatic" is one that the bot gave itself.
Kind = Literal["command", "order", "return", "undo", "automatic"]
# When a "private" command is undone, the channel is not told what it was. Of "preparation" it is told nothing at all.
Privacy = Literal["public", "private", "preparation"]


@dataclass(frozen=True)
class Description:
    # What undo calls it, such as "the order for Morag". It is only ever shown, never read.
    label: str
    kind: Kind
    # The id of the character whom it was for.
    actor: str | None = None
    privacy: Privacy = "public"
    # Phrases of the caller's that the rules will quote, such as what a character is waiting for.
    cues: tuple[str, ...] = ()


class Details(TypedDict, total=False):
    """The keywords of `CommandContext.describe`."""

    kind: Kind
    actor: str | None
    privacy: Privacy
    cues: tuple[str, ...]
