"""A command's results, in a section for each round that they belong to and one for the ending."""

from collections.abc import Iterable

from bot.features.channel.state import Section
from bot.referee.context import CommandContext
from bot.voice import layout, table_events
from bot.voice.markup import bold
from bot.voice.messages import Card
from bot.voice.passage import Passage
from rules import events
from rules.state import Combatant

_COLOURS = {"usual": 0x3B5BA5, "enemy down": 0x2E8B57, "player down": 0xC0392B, "ending": 0xD9A927}
# The prompt says these in its own way.
ON_THE_PROMPT = (events.Declared, events.RoundOpened, table_events.Reminded)

# Events, each with its passage as the channel is to be shown it.
Items = list[tuple[events.Event, Passage]]


def passages_of(items: Items) -> list[Passage]:
    return [passage for event, passage in items if not isinstance(event, ON_THE_PROMPT)]


def sections(ctx: CommandContext, items: Items, so_far: list[Passage], fell: list[Combatant]) -> list[Section]:
    """`so_far` are the earlier turns of the round in which the command began."""
    first = Section(round=ctx.open.round_before, passages=list(so_far))
    if fell:
        first.tone = "enemy down" if all(c.sheet.is_npc for c in fell) else "player down"
    found = [first]
    for event, passage in items:
        if isinstance(event, events.RoundOpened):
            found.append(Section(round=event.round, tone=first.tone))
        elif isinstance(event, events.Ended):
            found.append(Section(tone="ending"))
        found[-1].passages += passages_of([(event, passage)])
    return [section for section in found if section.passages]


def cards(ctx: CommandContext, results: Iterable[Section]) -> list[Card]:
    found: list[Card] = []
    for section in results:
        heading = bold(f"Round {section.round}: {ctx.latest.fight.name}") if section.round else ""
        found += layout.as_cards(section.passages, heading, _COLOURS[section.tone])
    return found


def last_cards(ctx: CommandContext, results: Iterable[Section]) -> list[Card]:
    """The cards of the last of the posts that these results take."""
    posts = layout.as_posts(cards(ctx, results), embeds=True)
    return posts[-1].cards if posts else []
