"""Passages, laid out to be read in the channel: what mattered at length, and what did not on one line."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from bot.voice.markup import small
from bot.voice.passage import Passage, Style
from rules import events
from rules.events import Event


class Entry(Struct, omit_defaults=True):
    """One event as it is posted."""

    text: str = ""
    compact: str = ""
    remark: str = ""
    # It runs on into the next, as a player's words do into their result.
    leads: bool = False
    # It is left out if the next came to nothing.
    slight: bool = False


def entry_for(event: Event, passage: Passage, style: Style) -> Entry:
    leads = isinstance(event, events.Spoke | events.Redirected)
    slight = isinstance(event, events.Redirected)
    if style == "plain":
        return Entry(passage.in_full, leads=leads)
    if passage.compact:
        return Entry(compact=passage.compact, remark=passage.remark)
    return Entry("\n".join(filter(None, [passage.text, small(passage.brief)])), leads=leads, slight=slight)


def laid_out(entries: Iterable[Entry], heading: str = "") -> list[str]:
    """Paragraphs, each of which stays in one piece if the post must be split. With no entries there is no heading."""
    paragraphs: list[str] = []
    harmless, remark, runs_on = [], "", False
    said = [entry for entry in entries if entry.text or entry.compact]
    for entry, following in pairwise([*said, Entry()]):
        if entry.slight and following.compact:
            continue
        remark = remark or entry.remark
        if entry.compact and not runs_on:
            harmless.append(entry.compact)
            continue
        text = entry.text or small(f"No harm done: {entry.compact}")
        if paragraphs and (runs_on or (text.startswith("-# ") and not entry.leads)):
            paragraphs[-1] += "\n" + text
        else:
            paragraphs.append(text)
        runs_on = entry.leads
    if harmless:
        paragraphs.append(f"**No harm done:** {' · '.join(harmless)}")
    if remark:
        paragraphs[-1] += "\n" + remark
    if heading and paragraphs:
        paragraphs[0] = f"{heading}\n{paragraphs[0]}"
    return paragraphs
