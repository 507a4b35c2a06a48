"""What is said of one event."""

from dataclasses import dataclass
from typing import Literal

from bot.voice.markup import small

# `plain` has no jokes, and shows every face.
Style = Literal["story", "plain"]


@dataclass
class Passage:
    """Every part is markdown, with users' text already escaped."""

    # Her line, if she has one, and the result.
    text: str
    # How it was decided, in a few words. It is posted as small print.
    brief: str = ""
    # Every face, saying whose roll it was. The log has it, and so have the Dice button and the plain style.
    dice: str = ""
    # For a turn that came to nothing: a few words for the line that all such turns share, posted in place of the rest.
    compact: str = ""
    # A joke to follow that shared line. One passage in a round has one, at most.
    remark: str = ""
    # Its command posts it in a form of its own.
    log_only: bool = False

    @property
    def in_full(self) -> str:
        """As the log and the exports keep it."""
        return "\n".join(filter(None, [f"{self.remark} {self.text}".strip(), small(self.dice or self.brief)]))
