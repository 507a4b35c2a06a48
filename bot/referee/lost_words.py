"""Handing back prose that a command took away unposted, whatever the command was."""

from dataclasses import dataclass

from bot.referee.context import CommandContext
from bot.referee.posting import alerts
from bot.referee.request import Handled
from bot.voice import people, table_events
from bot.voice.markup import mention, plain
from bot.voice.messages import Button, ComponentId, Post
from bot.voice.prose import prose
from rules import events

# As many authors as one notice has room to name.
_A_POST = 15


@dataclass(frozen=True)
class Written:
    author: int
    text: str


def waiting(ctx: CommandContext) -> dict[Written, str]:
    """All the prose that waits for a turn in this channel's fight, with the name of the character that it is for."""
    if not (ctx.has_campaign and ctx.scene.has_live_fight):
        return {}
    return {
        # An order from an older database has no author.
        Written(words.author or c.sheet.player or next(iter(ctx.people.gms), 0), words.text): c.name
        for c in ctx.scene.live.combatants
        for words in (c.order, c.next_order, c.draft, *(order.verdict for order in (c.order, c.next_order) if order))
        if words and words.text
    }


def hand_back(ctx: CommandContext, before: dict[Written, str], handled: Handled) -> None:
    """The caller has hers in the reply. Anyone else is told in the channel, where a button shows them to her alone."""
    authors = []
    for lost, who in _lost(ctx, before).items():
        if lost.author == ctx.request.user:
            handled.reply.text += f"\nYour words for {plain(who)}, so that they are not lost:\n{prose(lost.text)}"
        elif lost.author not in ctx.people.barred:
            ctx.scene.tell(table_events.WordsReturned(lost.author, secret={"who": who, "words": lost.text}))
            authors.append(lost.author)
    if authors:
        handled.posts = [*handled.posts, *_notices(ctx, list(dict.fromkeys(authors)))]


def _lost(ctx: CommandContext, before: dict[Written, str]) -> dict[Written, str]:
    if not before:
        return {}
    now = waiting(ctx)
    posted = {event.text for event in ctx.scene.events if isinstance(event, events.Spoke | events.StuntNarrated)}
    has_new_words = bool(({one.text for one in now} | posted) - {one.text for one in before})
    is_rewriting = has_new_words and not alerts.is_taken_back(ctx.scene.events)
    return {
        one: who
        for one, who in before.items()
        if not (one in now or one.text in posted or (is_rewriting and one.author == ctx.request.user))
    }


def _notices(ctx: CommandContext, authors: list[int]) -> list[Post]:
    """They name no character, since an NPC's orders are secret."""
    parts = people.parts_played([*ctx.scene.everyone(), *ctx.retired.values()], ctx.people.gms)
    button = Button("Read my words", ComponentId("returned", args=(ctx.request.key,)))
    posts = []
    for start in range(0, len(authors), _A_POST):
        pings = alerts.reachable(ctx, named := authors[start : start + _A_POST])
        text = f"{', '.join(map(mention, named))}: words of yours were set aside unposted. I have kept them for you."
        posts.append(Post(ctx.new_id(), people.in_words(text, parts, pings), pings, [[button]]))
    return posts
