"""One command's events, laid out as the posts that go to the channel."""

from bot.voice import table_events
from bot.voice.markup import small
from rules import events
from rules.events import Event

# These lead into the passage after them.
_LEADS = (events.Spoke, events.Redirected, events.RoundOpened)


def passages(happened: list[Event], told: list[str], heading: str | None) -> list[str]:
    """Each passage stays in one piece when a post must be split. `heading` is for a post that opens in mid-round."""
    laid: list[str] = []
    previous: Event | None = None
    if heading:
        laid, previous = [heading], events.RoundOpened(0, "")
    for index, (event, text) in enumerate(zip(happened, told, strict=True)):
        if not text:
            continue
        if isinstance(event, events.Declared) and _is_resolved(happened[index:]):
            # What came of it follows at once, with any prose, so the declaration itself can be small.
            text = small(text.partition("\n")[0])
        elif isinstance(event, events.Declared) and events.Spoke(event.who, event.text) in happened:
            text = text.partition("\n")[0]
        runs_on = isinstance(event, events.Declared) and isinstance(previous, events.Declared)
        if laid and (runs_on or isinstance(previous, _LEADS) or _is_footnote(event, text)):
            laid[-1] += "\n" + text
        else:
            laid.append(text)
        previous = event
    return laid


def _is_resolved(rest: list[Event]) -> bool:
    return any(isinstance(event, events.RoundOpened | events.Ended) for event in rest)


def _is_footnote(event: Event, text: str) -> bool:
    return text.startswith("-# ") and not isinstance(event, (events.Declared, table_events.Unsealed, *_LEADS))
