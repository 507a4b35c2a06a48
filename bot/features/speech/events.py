"""What is said in character. `author` is the member who wrote it, and `by` her username at the time."""

from bot.voice.markup import bold, mention, plain, small
from bot.voice.narrator import Narrations, Narrator
from bot.voice.passage import Passage
from bot.voice.prose import prose
from rules.events import Event


class SaidInCharacter(Event):
    who: str
    text: str
    author: int
    by: str
    # The id of the character or NPC, unless the name is only one that a GM typed.
    character: str = ""
    corrected: bool = False
    # How many posts it took.
    posts: int = 1


class NotePassed(Event):
    """A whisper. Its words are in `secret`."""

    who: str
    to: int
    author: int
    by: str


class WordsWithdrawn(Event):
    """It takes the place of either in the record."""

    who: str
    by_gm: bool = False


def credit(event: SaidInCharacter | NotePassed) -> str:
    """AutoMod may not look at a bot's posts, so moderators need to know who wrote one."""
    corrected = isinstance(event, SaidInCharacter) and event.corrected
    return f"Written by {event.by}, and corrected" if corrected else f"Written by {event.by}"


def in_the_log(event: SaidInCharacter | NotePassed | WordsWithdrawn) -> str:
    if isinstance(event, SaidInCharacter):
        return f"{prose(event.text)}\n{small(plain(credit(event)))}"
    if isinstance(event, NotePassed):
        return f"{bold(event.who)} has passed a note to {mention(event.to)}.\n{small(plain(credit(event)))}"
    return small(f"A GM has withdrawn some words of {plain(event.who)}.") if event.by_gm else ""


def _tell(event: SaidInCharacter | NotePassed | WordsWithdrawn, voice: Narrator) -> Passage:
    return Passage(in_the_log(event), log_only=True)


narrations = Narrations(dict.fromkeys((SaidInCharacter, NotePassed, WordsWithdrawn), _tell))
