"""Posting what is no part of a round, such as a ruling or a plain roll."""

from collections.abc import Sequence

from bot.features.channel import alerts, results
from bot.features.channel.alerts import Alert
from bot.features.channel.results import Items
from bot.referee.context import CommandContext
from bot.voice import layout, people, prompts, table_events
from bot.voice.markup import pages
from bot.voice.passage import Passage
from rules.events import Event


def _concerned(event: Event) -> list[int]:
    """The member to whom it is news, if any."""
    if isinstance(event, table_events.HandedOver):
        return [event.player]
    return [event.about] if isinstance(event, table_events.Announced) and event.about else []


def _is_own_enrolment(ctx: CommandContext, event: Event) -> bool:
    return isinstance(event, table_events.Enrolled) and event.player == ctx.request.user


def for_the_channel(ctx: CommandContext, passages: list[Passage]) -> Items:
    """The scene's events, each with its passage in the campaign's style, and with no mention that would not ping."""
    items, parts = [], alerts.parts_played(ctx) if passages else {}
    for event, passage in zip(ctx.scene.events, passages, strict=True):
        posted, called = layout.as_posted(passage, ctx.campaign.style), parts
        if _is_own_enrolment(ctx, event):
            # "Morag's player" would not say who has enrolled Morag.
            posted.author, called = ctx.user, {ctx.user: ctx.request.user_name}
        concerned = _concerned(event)
        items.append((event, people.passage_in_words(posted, called, concerned and alerts.reachable(ctx, concerned))))
    return items


def post(ctx: CommandContext, items: Items, notices: Sequence[Alert] = (), dice: Sequence[str] = ()) -> None:
    """Post the notices and then the passages. `dice` has the keys for a Dice button."""
    if not (items or notices):
        return
    users = [
        *(user for alert in notices for user in alert.users),
        *(u for event, _ in items for u in _concerned(event)),
    ]
    pings = alerts.reachable(ctx, users)
    texts = pages(["\n".join(alert.line(pings) for alert in notices), *layout.as_text(results.passages_of(items))])
    for number, aside in enumerate(alerts.pinging(texts, pings), 1):
        aside.rows = prompts.with_dice([], "", dice) if number == len(texts) else []
        aside.personal_to = [ctx.user] if any(_is_own_enrolment(ctx, event) for event, _ in items) else []
        ctx.post(aside)
