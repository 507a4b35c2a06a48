"""Handing back prose that a command took away unposted, whatever the command was."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.features.bars.barred import Bars
from bot.referee.context import CommandContext
from bot.referee.plugins import Plugin
from bot.voice import table_events
from bot.voice.markup import plain
from bot.voice.prose import prose
from rules import events


@dataclass(frozen=True)
class Written:
    author: int
    text: str


def waiting(ctx: CommandContext) -> dict[Written, str]:
    """All the prose that waits for a turn in this channel's fight, with the name of the character that it is for."""
    if not ctx.scene.has_live_fight:
        return {}
    return {
        Written(words.author or 0, words.text): c.name
        for c in ctx.scene.live.combatants
        for words in (c.order, c.next_order, c.draft, *(order.verdict for order in (c.order, c.next_order) if order))
        if words and words.text
    }


class LostWordsPlugin(Plugin):
    _before: Mapping[Written, str] = {}

    def before_handler(self) -> None:
        self._before = waiting(self.ctx)

    async def after_play(self) -> None:
        """Put the caller's lost words in the reply. Anyone else is told in the channel, and reads them by a button."""
        ctx = self.ctx
        for lost, who in _lost(ctx, self._before).items():
            if lost.author == ctx.request.user:
                ctx.postscript.text += f"\nYour words for {plain(who)}, so that they are not lost:\n{prose(lost.text)}"
            elif lost.author not in ctx.state(Bars).barred:
                ctx.scene.tell(table_events.WordsReturned(lost.author, secret={"who": who, "words": lost.text}))


def _lost(ctx: CommandContext, before: Mapping[Written, str]) -> dict[Written, str]:
    if not before:
        return {}
    now = waiting(ctx)
    posted = {event.text for event in ctx.scene.events if isinstance(event, events.Spoke | events.StuntNarrated)}
    has_new_words = bool(({one.text for one in now} | posted) - {one.text for one in before})
    is_rewriting = has_new_words and not table_events.is_taken_back(ctx.scene.events)
    return {
        one: who
        for one, who in before.items()
        if not (one in now or one.text in posted or (is_rewriting and one.author == ctx.request.user))
    }
