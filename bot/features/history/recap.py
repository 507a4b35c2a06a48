"""Catching up: a short private account for someone who returns, or joins late."""

import re
from itertools import pairwise, takewhile
from typing import cast

from bot.features.help import next_step
from bot.features.history.acting import last_acted
from bot.features.history.replaced import Happening, happenings
from bot.features.speech.events import NotePassed, SaidInCharacter
from bot.features.speech.saying import read_button
from bot.interactions.routes import Answers, Routes
from bot.referee.context import CommandContext
from bot.store.queries import log
from bot.voice.markup import bold, counted, names, plain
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
    """The argument is the key of the command with which she came back."""
    own = [sheet for sheet in ctx.scene.everyone() if sheet.player == ctx.user]
    missed = await _missed(ctx, pressed.args[0])
    notes = [one for one in missed if isinstance(one.event, NotePassed) and one.event.to == ctx.user][-5:]
    parts = [
        *_fallen(ctx),
        *(line for sheet in own[:_MOST] for line in _to_her(ctx, sheet, missed)),
        *_said(own, missed),
    ]
    if notes:
        parts.append(f"**For your eyes only:** {counted(len(notes), 'note')}, below.")
    advice = next_step.advise(ctx)
    rows = [[read_button(f"Note from {cast(NotePassed, one.event).who}", one.key) for one in notes]]
    rows += advice.rows[:3]
    if ctx.fight_record:
        rows.append([Button("The whole log", ComponentId("log", ctx.fight_record.id, "", ("mine", "0")))])
    return Reply("\n\n".join(["\n".join(parts), advice.text]).strip(), [row for row in rows if row], keeps_message=True)


async def _missed(ctx: CommandContext, key: str) -> list[Happening]:
    records = await log.latest(ctx.connection, ctx.campaign_id, ctx.request.channel, REACH)
    earlier = list(takewhile(lambda record: record.key != key, records))
    last = last_acted(earlier, ctx.user, ctx.catalogue.events)
    since = [record for record in records if last is None or record.id >= last.id]
    return [one for one in happenings(since, ctx.catalogue.events) if not one.undone]


def _fallen(ctx: CommandContext) -> list[str]:
    if not (fight := ctx.scene.fight) or not fight.round:
        return []
    down = [c.name for c in fight.present if ctx.game.is_down(c.sheet) and not c.gone]
    gone = [c.name for c in fight.present if c.gone]
    stage = "is over" if fight.phase == "over" else f"is in round {fight.round}"
    fell = f"Down: {names(down)}." if down else "Nobody is down."
    return [f"{bold(fight.name)} {stage}. {fell}" + (f" Gone: {names(gone)}." if gone else "")]


def _to_her(ctx: CommandContext, sheet: Sheet, missed: list[Happening]) -> list[str]:
    """Her condition, and the latest passages whose result is about her."""
    result = f"**{plain(sheet.name)}:"
    found = []
    for one in missed:
        lines = [line for line in one.passage.splitlines() if not line.startswith("> ")]
        # The small print beneath a result says who struck her, or what she rolled.
        found += [
            f"- {line[line.index(result) :]}" + (f"\n{beneath}" if beneath.startswith("-# ") else "")
            for line, beneath in pairwise([*lines, ""])
            if result in line
        ]
    return [f"{bold(sheet.name)} is now {plain(downtime.condition(ctx.scene, sheet))}.", *found[-_MOST:]]


def _said(own: list[Sheet], missed: list[Happening]) -> list[str]:
    """The latest words of others that name one of hers."""
    hers = {sheet.name for sheet in own}
    called = {fold(word) for name in hers for word in name.split() if len(word) > 2}
    spoken = [one.event for one in missed if isinstance(one.event, SaidInCharacter | events.Spoke)]
    about = [e for e in spoken if e.who not in hers and called & set(map(fold, re.findall(r"\w+", e.text)))]
    return [
        f"{bold(e.who)} said:\n{prose(e.text)}"
        if len(e.text) <= _SHORT
        else f"{bold(e.who)} spoke of you at length; see the log."
        for e in about[-_MOST:]
    ]
