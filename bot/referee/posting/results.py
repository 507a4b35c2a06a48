"""A command's events as cards: one for each round that they belong to, and one for the ending."""

from bot.voice import table_events
from bot.voice.markup import CARD, bold, length, pages
from bot.voice.messages import Card
from bot.voice.posts import Entry, laid_out
from rules import events
from rules.state import Combatant

NAVY, GREEN, RED, GOLD = 0x3B5BA5, 0x2E8B57, 0xC0392B, 0xD9A927
# These are shown on the call for orders.
ON_THE_CALL = (events.Declared, events.RoundOpened, table_events.Reminded)

Told = list[tuple[events.Event, Entry]]


def cards(told: Told, so_far: list[Entry], fight: str, round_: int, fell: list[Combatant]) -> list[Card]:
    """`round_` is the one in which the command began, or 0. `so_far` are its earlier turns."""
    colour = RED if any(not c.sheet.is_npc for c in fell) else GREEN if fell else NAVY
    sections: list[tuple[str, int, list[Entry]]] = [
        (bold(f"Round {round_}: {fight}") if round_ else "", colour, list(so_far))
    ]
    for event, entry in told:
        if isinstance(event, events.RoundOpened):
            sections.append((bold(f"Round {event.round}: {fight}"), colour, []))
        elif isinstance(event, events.Ended):
            sections.append(("", GOLD, []))
        if not isinstance(event, ON_THE_CALL):
            sections[-1][2].append(entry)
    return [
        Card(text, colour)
        for heading, colour, entries in sections
        for text in pages(laid_out(entries, heading), room=CARD)
    ]


def by_message(found: list[Card]) -> list[list[Card]]:
    """As few messages as will hold them, with room left in each for a card on how things stand."""
    groups: list[list[Card]] = []
    for card in found:
        if groups and len(groups[-1]) < 9 and sum(length(one.text) for one in (*groups[-1], card)) <= CARD + 500:
            groups[-1].append(card)
        else:
            groups.append([card])
    return groups
