"""Arranging passages for the channel: into paragraphs, those into cards, and those into messages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from msgspec.structs import replace

from bot.voice.markup import CARD, bold, pages, small
from bot.voice.messages import Card, Post
from bot.voice.passage import Passage, Style
from bot.voice.prose import prose


def quoted_or_linked(text: str, link: str) -> str:
    """A member's words as a quotation, or a link if the member has posted them already."""
    return _linked(link) if link else prose(text)


def _linked(link: str) -> str:
    return f"> *As written here:* {link}"


def labelled(text: str, speaker: str) -> str:
    """The text with the speaker's name at the start of its quotation, for where no card names the speaker."""
    return text.replace("> ", f"> {bold(speaker + ':')} ", 1) if speaker else text


def as_posted(passage: Passage, style: Style) -> Passage:
    """The parts of a passage that the channel is shown in this style."""
    if passage.log_only:
        return Passage()
    posted = replace(passage, dice="", words=_linked(passage.link) if passage.link else passage.words)
    return replace(posted, detail=passage.dice or passage.detail, compact="") if style == "plain" else posted


@dataclass
class Paragraph:
    """Passages that stay together if a post must be split."""

    text: str
    speaker: str = ""
    portrait: str = ""


def paragraphs_of(passages: Iterable[Passage]) -> list[Paragraph]:
    """What mattered at length, and then on one line the turns that came to nothing."""
    paragraphs: list[Paragraph] = []
    harmless, remark, runs_on = [], "", False
    said = [(passage, text) for passage in passages if (text := passage.compact or passage.in_full)]
    for (passage, text), (following, _) in pairwise([*said, (Passage(), "")]):
        if passage.slight and following.compact:
            continue
        if passage.compact and not runs_on:
            harmless.append(text)
            remark = remark or passage.joke
            continue
        if passage.compact:
            text = "\n".join(filter(None, [passage.joke, small(f"No harm done: {text}")]))
        if paragraphs and not passage.speaker and (runs_on or (text.startswith("-# ") and not passage.leads)):
            paragraphs[-1].text += "\n" + text
        else:
            paragraphs.append(Paragraph(text, passage.speaker, passage.portrait))
        runs_on = passage.leads
    if harmless:
        paragraphs.append(Paragraph(f"**No harm done:** {' · '.join(harmless)}"))
    if remark:
        paragraphs[-1].text += "\n" + remark
    return paragraphs


def as_text(passages: Iterable[Passage], heading: str = "") -> list[str]:
    """The text of each paragraph. With no paragraphs there is no heading."""
    texts = [labelled(paragraph.text, paragraph.speaker) for paragraph in paragraphs_of(passages)]
    return [f"{heading}\n{texts[0]}", *texts[1:]] if heading and texts else texts


def as_cards(passages: Iterable[Passage], heading: str, colour: int) -> Iterator[Card]:
    """A player's words and what came of them get a card of their own, with the speaker's name and portrait."""
    paragraphs = paragraphs_of(passages)
    if heading and paragraphs and not paragraphs[0].speaker:
        paragraphs[0].text = f"{heading}\n{paragraphs[0].text}"
    elif heading and paragraphs:
        yield Card(heading, colour)
    for (speaker, portrait), run in groupby(paragraphs, key=lambda one: (one.speaker, one.portrait)):
        for text in pages((paragraph.text for paragraph in run), room=CARD):
            yield Card(text, colour, speaker, portrait)


def as_posts(cards: Iterable[Card], *, embeds: bool) -> list[Post]:
    """As few posts as will hold the cards. With embeds, each has room left for a card on how things stand."""
    if not embeds:
        return [Post(text) for text in pages(card.flattened for card in cards)]
    posts: list[Post] = []
    for card in cards:
        if posts and len(posts[-1].cards) < 9 and sum(one.size for one in (*posts[-1].cards, card)) <= CARD + 500:
            posts[-1].cards.append(card)
        else:
            posts.append(Post(cards=[card]))
    return posts
