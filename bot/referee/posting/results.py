"""A command's events as cards: one for each round that they belong to, and one for the ending."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from bot.referee.documents import AnyFight
from bot.voice import table_events
from bot.voice.markup import CARD, bold, pages
from bot.voice.messages import Card
from bot.voice.posts import Entry, paragraphs_of
from rules import events
from rules.state import Combatant

NAVY, GREEN, RED, GOLD = 0x3B5BA5, 0x2E8B57, 0xC0392B, 0xD9A927
# These are shown on the call for orders.
ON_THE_CALL = (events.Declared, events.RoundOpened, table_events.Reminded)

Told = list[tuple[events.Event, Entry]]


def cards(told: Told, so_far: list[Entry], fight: AnyFight, round_: int, fell: list[Combatant]) -> list[Card]:
    """`round_` is the one in which the command began, or 0. `so_far` are its earlier turns."""
    colour = RED if any(not c.sheet.is_npc for c in fell) else GREEN if fell else NAVY
    sections: list[tuple[str, int, list[Entry]]] = [
        (bold(f"Round {round_}: {fight.name}") if round_ else "", colour, list(so_far))
    ]
    for event, entry in told:
        if isinstance(event, events.RoundOpened):
            sections.append((bold(f"Round {event.round}: {fight.name}"), colour, []))
        elif isinstance(event, events.Ended):
            sections.append(("", GOLD, []))
        if not isinstance(event, ON_THE_CALL):
            sections[-1][2].append(entry)
    ids = {c.name: c.id for c in fight.combatants}
    return [card for section in sections for card in _section(*section, ids)]


def _section(heading: str, colour: int, entries: list[Entry], ids: Mapping[str, str]) -> Iterator[Card]:
    """A player's words and what came of them get a card of their own, with her name and portrait."""
    paragraphs = paragraphs_of(entries)
    if heading and paragraphs and not paragraphs[0].speaker:
        paragraphs[0].text = f"{heading}\n{paragraphs[0].text}"
    elif heading and paragraphs:
        yield Card(heading, colour)
    for speaker, run in groupby(paragraphs, key=lambda paragraph: paragraph.speaker):
        for text in pages((paragraph.text for paragraph in run), room=CARD):
            yield Card(text, colour, speaker, ids.get(speaker, ""))


def by_message(found: list[Card]) -> list[list[Card]]:
    """As few messages as will hold them, with room left in each for a card on how things stand."""
    groups: list[list[Card]] = []
    for card in found:
        if groups and len(groups[-1]) < 9 and sum(one.size for one in (*groups[-1], card)) <= CARD + 500:
            groups[-1].append(card)
        else:
            groups.append([card])
    return groups
