"""What is said of one event, in parts that a layout can arrange."""

from typing import Literal

from msgspec import Struct

from bot.voice.markup import bold, small

# `plain` has no jokes, and shows every face.
Style = Literal["story", "plain"]


class Passage(Struct, omit_defaults=True):
    """Every part but a name or an id is markdown, with users' text already escaped. Records store these."""

    # What came of the event.
    fact: str = ""
    # How it was decided, in a few words. It is posted as small print.
    detail: str = ""
    # Every face, saying whose roll it was. The log has it, and so have the Dice button and the plain style.
    dice: str = ""
    # The Headmistress's line, which goes before the fact.
    joke: str = ""
    # Who did it, in plain words, for when there is no joke to say so.
    deed: str = ""
    # A fact that goes before the joke.
    title: str = ""
    # The name of the character whose result the fact is.
    about: str = ""
    # For a turn that came to nothing: a few words for the line that all such turns share, posted in place of the rest.
    compact: str = ""
    # A member's prose, as a quotation, and who wrote it.
    words: str = ""
    author: int | None = None
    # The name that is shown with those words, and the id under which a portrait may be kept.
    speaker: str = ""
    portrait: str = ""
    # Where the member posted those words, if they are in the channel already.
    link: str = ""
    # It runs on into the next passage, as a player's words do into their result.
    leads: bool = False
    # It is left out if the next came to nothing.
    slight: bool = False
    # Its feature posts it in a form of its own, or not at all.
    log_only: bool = False

    @property
    def line(self) -> str:
        """The facts and the joke, as they are read."""
        text = " ".join(filter(None, [self.title, self.joke or self.deed, self.fact]))
        return "\n".join(filter(None, (line.strip(" ") for line in text.split("\n"))))

    @property
    def in_full(self) -> str:
        """All of it, as the log and the exports show it."""
        return "\n".join(filter(None, [self.words, self.line, small(self.dice or self.detail)]))


def result(who: str, what: str, detail: str = "", dice: str = "", *, joke: str = "", deed: str = "") -> Passage:
    """A passage on what has become of one character, such as "Morag: Battered."."""
    return Passage(bold(f"{who}: {what}."), detail, dice, joke, deed, about=who)
