"""/waiting: what waits on the caller, across the server."""

import asyncio

from msgspec import DecodeError

from bot.features.rolls import waiting as calls_for_rolls
from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord, open_row
from bot.referee.timing import clock
from bot.store.queries import games
from bot.voice import prompts
from bot.voice.markup import bold, mention, plain, when
from bot.voice.messages import Reply
from rules.names import listed


async def waiting(ctx: CommandContext) -> Reply:
    damaged = []
    mine, held = await calls_for_rolls.lines(ctx)
    for row in await games.live_fights(ctx.connection, ctx.request.guild):
        if str(ctx.user) not in row.fight.state and str(ctx.user) not in row.campaign.staff:
            continue
        # A GM may have hundreds, and other commands must not wait for them all.
        await asyncio.sleep(0)
        try:
            campaign, people, record = open_row(row)
        except DecodeError:
            damaged.append(
                f"I cannot read my record of the fight in <#{row.fight.channel_id}>. Use /fight status there."
            )
            continue
        clock.allow_for_outage(record, campaign.calendar)
        fight, runs_it = record.fight, ctx.user in people.gms
        where = f"- {bold(fight.name)} in <#{row.fight.channel_id}>"
        wanted = [] if fight.paused else record.wanted(people)
        for one in (one for one in wanted if ctx.user in one.users):
            what = f"an order for {one.name}" if one.ask.kind == "order" else one.ask.question
            mine.append(
                (one.due or float("inf"), f"{where}: {plain(what)}" + (f", by {when(one.due)}" if one.due else ""))
            )
        if runs_it:
            held.append(f"{where}: {_held_by(record, wanted)}")
    lines = (
        ["**Waiting on you**", *(line for _, line in sorted(mine))]
        if mine
        else ["Nothing on this server waits on you."]
    )
    return Reply("\n".join([*lines, *(["", "**Your fights as GM**", *held] if held else []), *damaged]))


def _held_by(record: FightRecord, wanted: list[prompts.Wanted]) -> str:
    if record.fight.paused:
        return "paused, until you use /gm resume"
    if not wanted:
        return "not begun"
    who = dict.fromkeys(
        "a GM" if one.ask.gm else f"{plain(one.name)} ({mention(one.users[0])})" if one.users else "Carry on"
        for one in wanted
    )
    due = min((one.due for one in wanted if one.due), default=None)
    stage = f"round {record.fight.round}" if record.fight.round else "the lobby"
    return f"{stage} waits for {listed(who)}" + (f", until {when(due)}" if due else "")
