"""A channel's fights, past and present, read back from their records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import DecodeError

from bot.event_types import EventTypes
from bot.features.history import replaced
from bot.referee.context import CommandContext
from bot.referee.documents import decode
from bot.referee.fight_record import FightRecord, open_row
from bot.referee.unreadable import fight_name
from bot.store.queries import history
from bot.store.rows import RecordRow
from bot.voice import table_events
from bot.voice.markup import small
from rules import events, names
from rules.refusal import Refused
from rules.ruleset import RuleSet


@dataclass
class Moment:
    """An event, with what was posted for it."""

    record: RecordRow
    event: events.Event
    markdown: str
    round: int
    undone: bool


@dataclass
class FightHistory:
    """A fight and its records. It holds no connection, so it can be worked on in a thread."""

    campaign: str
    gms: list[int]
    game: RuleSet[Any, Any]
    fight_record: FightRecord
    records: Sequence[RecordRow]
    event_types: EventTypes

    @property
    def names_by_id(self) -> dict[str, str]:
        """The names of those who were in it, by their ids."""
        return {c.id: c.name for c in self.fight_record.fight.combatants}

    def moments(self) -> list[Moment]:
        found: list[Moment] = []
        standing = 0
        for record in self.records:
            passing = record.round or standing
            told = zip(self.event_types.decode(record.events), decode(record.told, list[str]), strict=True)
            for index, (event, markdown) in enumerate(told):
                if isinstance(event, table_events.PreparationUndone):
                    continue
                undone = record.struck_from is not None and index >= record.struck_from
                # No undo makes a seed secret again.
                undone = undone and not isinstance(event, table_events.Sealed | table_events.Unsealed)
                if isinstance(event, events.RoundOpened | table_events.Rewound):
                    passing, standing = event.round, standing if undone else event.round
                found.append(Moment(record, event, markdown, passing if undone else standing, undone))
        _strike_replaced(found)
        _shorten_declarations(found)
        return found


def _strike_replaced(moments: list[Moment]) -> None:
    """Mark as undone whatever a later event took the place of."""
    standing = [moment for moment in moments if not moment.undone]
    for place in replaced.places([moment.event for moment in standing]):
        standing[place].undone = True


def _shorten_declarations(moments: list[Moment]) -> None:
    """Prose is posted with a declaration and again with its result. Read back, once is enough."""
    spoken: dict[str, str] = {}
    for moment in reversed(moments):
        if isinstance(event := moment.event, events.Spoke):
            spoken[event.who] = event.text
        elif isinstance(event, events.Declared):
            intent, _, prose = moment.markdown.partition("\n")
            said_later = spoken.pop(event.who, None) == event.text
            moment.markdown = small(intent) + ("" if said_later or not prose else f"\n{prose}")


async def fights_here(ctx: CommandContext) -> dict[str, str]:
    """Ids by number and name, the newest first."""
    rows = await history.fights_in(ctx.connection, ctx.campaign_id, ctx.request.channel)
    titles = [fight_name(state) for _, state in rows]
    return {f"{place + 1}. {titles[place]}": rows[place][0] for place in reversed(range(len(rows)))}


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
    game = ctx.game
    whole = await history.whole_fight(ctx.connection, ctx.campaign_id, ctx.request.channel, fight)
    if whole is None:
        raise Refused("That fight is no longer in this channel. Use /fight log where it is now.")
    try:
        campaign, people, fight_record = open_row(whole[0])
    except DecodeError:
        raise Refused("My record of that fight is damaged, and I cannot read it. Tell whoever hosts me.") from None
    return FightHistory(campaign.name, people.gms, game, fight_record, whole[1], ctx.catalogue.events)
