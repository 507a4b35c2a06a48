"""A channel's fights, past and present, read back from their records."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import DecodeError

from bot.interactions.completers import MOST
from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord, fight_name, open_row
from bot.referee.history import History, Moment
from bot.store.queries import games, log
from bot.voice import table_events
from bot.voice.markup import clipped, small
from rules import events, names
from rules.refusal import Refused
from rules.ruleset import RuleSet


@dataclass
class FightHistory:
    """A fight and its records. It holds no connection, so it can be worked on in a thread."""

    campaign: str
    gms: list[int]
    game: RuleSet[Any, Any]
    fight_record: FightRecord
    history: History

    @property
    def names_by_id(self) -> dict[str, str]:
        """The names of those who were in it, by their ids."""
        return {c.id: c.name for c in self.fight_record.fight.combatants}

    def story(self) -> list[tuple[Moment[events.Event], str]]:
        """Each moment that a reader is shown, with its markdown."""
        found, spoken = [], dict[str, str]()
        for moment in reversed(self.history.moments):
            event, passage, markdown = moment.event, moment.passage, moment.passage.in_full
            if isinstance(event, events.Spoke):
                spoken[event.who] = event.text
            elif isinstance(event, events.Declared):
                # Prose is posted with a declaration and again with its result. Read back, once is enough.
                words = "" if spoken.pop(event.who, None) == event.text else passage.words
                markdown = "\n".join(filter(None, [small(passage.line), words]))
            if not isinstance(event, table_events.PreparationUndone):
                found.append((moment, markdown))
        return found[::-1]


async def fights_here(ctx: CommandContext) -> dict[str, str]:
    """Ids by number and name, the newest first."""
    rows = await games.fights_in(ctx.connection, ctx.campaign_id, ctx.request.channel)
    titles = [fight_name(state) for _, state in rows]
    return {f"{place + 1}. {titles[place]}": rows[place][0] for place in reversed(range(len(rows)))}


async def _complete(ctx: CommandContext, typed: str, filled: Mapping[str, str]) -> list[str]:
    labels = await fights_here(ctx)
    return [clipped(label, 100) for label in labels if names.fold(typed) in names.fold(label)][:MOST]


WHICH = ("An earlier fight of this channel; by default, the latest", _complete)


async def named(ctx: CommandContext, typed: str | None) -> FightHistory:
    """The fight of this channel that was named or numbered, or else its latest."""
    fights = await fights_here(ctx) if typed or ctx.fight_record is None else {}
    if not fights:
        return await by_id(ctx, ctx.latest.id)
    if typed is None:
        # Its latest has been moved to another channel.
        return await by_id(ctx, next(iter(fights.values())))
    number = re.match(r"\s*#?(\d+)(?:\.\s|\.?\s*$)", typed)
    found = [label for label in fights if number and label.startswith(f"{number[1]}. ")]
    found = found or names.matches(typed, fights, lambda label: label.partition(". ")[2])
    if len(found) != 1:
        trouble = "More than one fight" if found else "No fight"
        shown, choice = names.visible(typed)[:60], names.listed(found or fights, "or", most=6)
        raise Refused(f"{trouble} in this channel is called “{shown}”. Give the number of one: {choice}.")
    return await by_id(ctx, fights[found[0]])


async def by_id(ctx: CommandContext, fight: str) -> FightHistory:
    game, row = ctx.game, await games.fight(ctx.connection, fight)
    if row is None or (row.campaign.id, row.fight.channel_id) != (ctx.campaign_id, ctx.request.channel):
        raise Refused("That fight is no longer in this channel. Use /fight log where it is now.")
    try:
        campaign, gms, fight_record = open_row(row)
    except DecodeError:
        raise Refused("My record of that fight is damaged, and I cannot read it. Tell whoever hosts me.") from None
    records = await log.find(ctx.connection, ctx.campaign_id, fight=fight)
    return FightHistory(campaign.name, gms, game, fight_record, History(records, ctx.catalogue.events))
