"""Passages, laid out to be read in the channel: what mattered at length, and what did not on one line."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from msgspec import Struct

from bot.voice.markup import bold, small
from bot.voice.passage import Passage, Style
from bot.voice.prose import prose
from rules import events
from rules.events import Event

OVERTAKEN = small("Overtaken by events.")


class Entry(Struct, omit_defaults=True):
    """One event as it is posted."""

    text: str = ""
    compact: str = ""
    remark: str = ""
    # It runs on into the next, as a player's words do into their result.
    leads: bool = False
    # It is left out if the next came to nothing.
    slight: bool = False
    # For a player's words: whose they are.
    speaker: str = ""


def quoted_or_linked(text: str, link: str) -> str:
    """Words that she has posted herself are not repeated."""
    return f"> *As written here:* {link}" if link else prose(text)


def entry_for(event: Event, passage: Passage, style: Style) -> Entry:
    if passage.log_only:
        return Entry()
    if isinstance(event, events.Spoke):
        text = quoted_or_linked(event.text, event.link) + (f"\n{OVERTAKEN}" if event.overtaken else "")
        return Entry(text, leads=not event.overtaken, speaker=event.who)
    if isinstance(event, events.StuntNarrated):
        return Entry(passage.text, leads=True, speaker="The GM")
    leads = slight = isinstance(event, events.Redirected)
    if style == "plain":
        return Entry(passage.in_full, leads=leads)
    if passage.compact:
        return Entry(compact=passage.compact, remark=passage.remark)
    return Entry("\n".join(filter(None, [passage.text, small(passage.brief)])), leads=leads, slight=slight)


@dataclass
class Paragraph:
    """It stays in one piece if the post must be split."""

    text: str
    speaker: str = ""

    @property
    def labelled(self) -> str:
        """For where there is no card to name the speaker."""
        return self.text.replace("> ", f"> {bold(self.speaker + ':')} ", 1) if self.speaker else self.text


def laid_out(entries: Iterable[Entry], heading: str = "") -> list[str]:
    """The paragraphs as text. With no entries there is no heading."""
    texts = [paragraph.labelled for paragraph in paragraphs_of(entries)]
    return [f"{heading}\n{texts[0]}", *texts[1:]] if heading and texts else texts


def paragraphs_of(entries: Iterable[Entry]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    harmless, remark, runs_on = [], "", False
    said = [entry for entry in entries if entry.text or entry.compact]
    for entry, following in pairwise([*said, Entry()]):
        if entry.slight and following.compact:
            continue
        if entry.compact and not runs_on:
            harmless.append(entry.compact)
            remark = remark or entry.remark
            continue
        text = entry.text or "\n".join(filter(None, [entry.remark, small(f"No harm done: {entry.compact}")]))
        if paragraphs and not entry.speaker and (runs_on or (text.startswith("-# ") and not entry.leads)):
            paragraphs[-1].text += "\n" + text
        else:
            paragraphs.append(Paragraph(text, entry.speaker))
        runs_on = entry.leads
    if harmless:
        paragraphs.append(Paragraph(f"**No harm done:** {' · '.join(harmless)}"))
    if remark:
        paragraphs[-1].text += "\n" + remark
    return paragraphs
