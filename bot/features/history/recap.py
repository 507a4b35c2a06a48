"""Catching up: a short private account for someone who returns, or joins late."""

import re
from itertools import takewhile

from bot.features.help import next_step
from bot.features.speech.events import NotePassed, SaidInCharacter
from bot.features.speech.saying import read_button
from bot.interactions.routes import Answers, Routes
from bot.referee.context import CommandContext
from bot.referee.history import History, Moment
from bot.store.queries import log
from bot.voice.markup import bold, counted, names, plain, small
from bot.voice.messages import Button, ComponentId, Reply
from bot.voice.prose import prose
from rules import downtime, events
from rules.names import fold
from rules.state import Sheet

# How many of the channel's latest commands are looked through, and how many things of each kind are shown.
REACH = 500
_MOST = 3
_SHORT = 200

routes = Routes()


@routes.on("recap", reads=True)
async def recap(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """Tell the caller what has been missed. The argument is the key of the command with which the caller came back."""
    own = [sheet for sheet in ctx.scene.everyone() if sheet.player == ctx.user]
    missed = await _missed(ctx, pressed.args[0])
    notes = [
        (one.event, one.record.key) for one in missed if isinstance(one.event, NotePassed) and one.event.to == ctx.user
    ][-5:]
    parts = [
        *_fallen(ctx),
        *(line for sheet in own[:_MOST] for line in _results_for(ctx, sheet, missed)),
        *_said(own, missed),
    ]
    if notes:
        parts.append(f"**For your eyes only:** {counted(len(notes), 'note')}, below.")
    advice = next_step.advise(ctx)
    rows = [[read_button(f"Note from {note.who}", key) for note, key in notes]]
    rows += advice.rows[:3]
    if ctx.fight_record:
        rows.append([Button("The whole log", ComponentId("log", ctx.fight_record.id, "", ("mine", "0")))])
    return Reply("\n\n".join(["\n".join(parts), advice.text]).strip(), [row for row in rows if row], keeps_message=True)


async def _missed(ctx: CommandContext, key: str) -> list[Moment[events.Event]]:
    """What has happened here since the caller last acted, and still stands."""
    records = await log.find(ctx.connection, ctx.campaign_id, channel=ctx.request.channel, last=REACH)
    earlier = list(takewhile(lambda record: record.key != key, records))
    last = History(earlier, ctx.catalogue.events).last_acted(ctx.user)
    since = [record for record in records if last is None or record.id >= last.id]
    return [moment for moment in History(since, ctx.catalogue.events).moments if not moment.undone]


def _fallen(ctx: CommandContext) -> list[str]:
    if not (fight := ctx.scene.fight) or not fight.round:
        return []
    down = [c.name for c in fight.present if ctx.game.is_down(c.sheet) and not c.gone]
    gone = [c.name for c in fight.present if c.gone]
    stage = "is over" if fight.phase == "over" else f"is in round {fight.round}"
    fell = f"Down: {names(down)}." if down else "Nobody is down."
    return [f"{bold(fight.name)} {stage}. {fell}" + (f" Gone: {names(gone)}." if gone else "")]


def _results_for(ctx: CommandContext, sheet: Sheet, missed: list[Moment[events.Event]]) -> list[str]:
    """A character's condition, and the latest results that are about it."""
    about = (moment.passage for moment in missed if moment.is_about(sheet.id))
    found = ["\n".join(filter(None, [f"- {one.fact}", small(one.dice or one.detail)])) for one in about]
    return [f"{bold(sheet.name)} is now {plain(downtime.condition(ctx.scene, sheet))}.", *found[-_MOST:]]


def _said(own: list[Sheet], missed: list[Moment[events.Event]]) -> list[str]:
    """The latest words of others that name one of the caller's characters."""
    own_names = {sheet.name for sheet in own}
    called = {fold(word) for name in own_names for word in name.split() if len(word) > 2}
    spoken = [one.event for one in missed if isinstance(one.event, SaidInCharacter | events.Spoke)]
    about = [e for e in spoken if e.who not in own_names and called & set(map(fold, re.findall(r"\w+", e.text)))]
    return [
        f"{bold(e.who)} said:\n{prose(e.text)}"
        if len(e.text) <= _SHORT
        else f"{bold(e.who)} spoke of you at length; see the log."
        for e in about[-_MOST:]
    ]
