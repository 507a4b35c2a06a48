"""What is kept of a fight's messages, so that they can be edited to stay true."""

from typing import Literal

from bot.referee.context import CommandContext
from bot.referee.documents import FightNotes
from bot.referee.kept_messages import KeptMessages, Shown
from bot.voice.passage import Passage
from rules.state import Data


class Section(Data, kw_only=True):
    """The passages of one round, or of the ending."""

    # 0 if it has no heading.
    round: int = 0
    # What sets its colour: whose fall it tells of, or that it is the ending.
    tone: Literal["usual", "player down", "enemy down", "ending"] = "usual"
    passages: list[Passage] = []


class Prompt(Data, kw_only=True):
    """The post that has a fight's buttons: its lobby, or the latest results with the request for orders."""

    # Its message's key.
    key: str
    # 0 for a lobby.
    round: int = 0
    # The results that it was posted with, and the keys of the first and last commands that rolled for them.
    results: list[Section] = []
    dice: list[str] = []
    pinged: list[int] = []
    # Lines beneath the request, such as who has fallen. In the lobby, a word on the latest arrival.
    notices: list[str] = []
    # How everyone stood when it was posted, if it sums up a round.
    standings: str = ""
    # The round's declarations by name, if it is the prompt on which they were made.
    declared: dict[str, str] | None = None
    # Turns taken since that pinged nobody. They move into the next post of results.
    so_far: list[Passage] = []
    dice_so_far: list[str] = []
    # The NPCs who were out when this round opened, and when the last did.
    out: list[str] = []
    out_earlier: list[str] = []
    posts_below: int = 0


class FightPosts(FightNotes, kw_only=True):
    shown: dict[str, Shown] = {}
    prompt: Prompt | None = None
    # A nudge is a post that only pings for some asks. These are the keys of each one's asks, by its message's key.
    nudges: dict[str, list[str]] = {}
    told_half_down: bool = False
    # The bot lacked Embed Links at the latest command.
    no_cards: bool = False
    # Raised whenever a combatant's portrait changes.
    edition: int = 0


def messages(ctx: CommandContext) -> KeptMessages:
    return KeptMessages(ctx, ctx.state(FightPosts).shown)
