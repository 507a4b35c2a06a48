"""Databases of many live fights, copied from a few that were really played.

A fight's dice come from its stored seed, so a copy that is given the same orders goes the same way.
"""

import json
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Table, insert, select

from benchmarks.party import Party, Place, attack_on, command, referee_on
from bot.delivery.pictures import register_digest
from bot.features.channel import board
from bot.features.channel.state import FightPosts
from bot.referee.documents import decode
from bot.referee.fight_record import FightRecord
from bot.referee.referee import Referee
from bot.store.rows import FightRow
from bot.store.tables import campaigns, channels, characters, deadlines, fights, records, sent
from bot.voice.messages import Post
from rules.board import board_of
from rules.games import DEFAULT, GAMES

Rows = list[dict[str, Any]]
_TABLES = (campaigns, channels, characters, fights, deadlines)


@dataclass(frozen=True)
class Attack:
    seat: int
    target: str


@dataclass(frozen=True)
class Moment:
    """A fight's rows just before one of its orders, and the orders from there to its end."""

    place: Place
    # The JSON of its rows in `_TABLES`, and the ids that occur in it.
    rows: str
    ids: list[str]
    log: Rows
    to_come: list[Attack]


@dataclass(frozen=True)
class Copy:
    place: Place
    to_come: list[Attack]

    async def give(self, referee: Referee, order: Attack) -> None:
        await command(referee, self.place.call(self.place.players[order.seat]), attack_on(order.target))


async def _rows(party: Party) -> list[Rows]:
    async with party.referee.database.reading() as connection:
        campaign = await connection.scalar(select(channels.c.campaign_id).where(channels.c.id == party.place.channel))
        queries = [select(t).where(t.c.get("campaign_id", campaigns.c.id) == campaign) for t in (*_TABLES, records)]
        return [[dict(row) for row in (await connection.execute(query)).mappings()] for query in queries]


async def _rehearse(party: Party, chance: random.Random) -> list[Moment]:
    await party.begin()
    place, before, orders = party.place, [], []
    while not party.sight.is_over:
        before.append(await _rows(party))
        player, target = chance.choice(party.sight.awaited), party.sight.any_foe(chance)
        orders.append(Attack(place.players.index(player), target))
        await party.do(player, attack_on(target))
    moments = []
    for number, (*rows, log) in enumerate(before):
        ids = [row["id"] for table in rows for row in table if isinstance(row.get("id"), str)]
        ids += [shown.mark for shown in decode(rows[_TABLES.index(fights)][0]["office"], FightPosts).shown.values()]
        moments.append(Moment(place, json.dumps(rows), ids, log, orders[number:]))
    return moments


async def rehearse(folder: Path, count: int) -> list[list[Moment]]:
    """Every moment of `count` brisk fights, in which the players answer in random order."""
    async with referee_on(folder / "rehearsal.db") as referee:
        return [await _rehearse(Party(referee, number), random.Random(number)) for number in range(count)]


def openings(played: list[list[Moment]], count: int) -> list[Moment]:
    return [played[number % len(played)][0] for number in range(count)]


def any_moments(played: list[list[Moment]], count: int) -> list[Moment]:
    """A longer list begins with the shorter."""
    return random.Random(1).choices([moment for fight in played for moment in fight], k=count)


def _copied(moment: Moment, place: Place) -> dict[Table, Rows]:
    was, text = moment.place, moment.rows
    pairs: list[tuple[object, object]] = [(old, secrets.token_hex(6)) for old in moment.ids]
    pairs += [(was.guild, place.guild), (was.channel, place.channel), (was.gm, place.gm)]
    for old, new in (*pairs, *zip(was.players, place.players, strict=True)):
        text = text.replace(str(old), str(new))
    rows = dict(zip(_TABLES, json.loads(text), strict=True))
    fight = rows[fights][0]
    # The log is ballast, for the tables to be their true size. Nothing here reads it.
    own = {"id": None, "campaign_id": fight["campaign_id"], "fight_id": fight["id"], "channel_id": place.channel}
    log = [row | own | {"key": place.call(None).key} for row in moment.log]
    return rows | {records: log, sent: [_board_as_sent(fight, place)]}


def _board_as_sent(fight: dict[str, Any], place: Place) -> dict[str, Any]:
    game = GAMES[DEFAULT]
    record = FightRecord.of(FightRow._make(map(fight.get, FightRow._fields)), game)
    picture = register_digest(Post(picture=board.register(board_of(game, record.fight), record)))
    where = {"campaign_id": fight["campaign_id"], "channel_id": place.channel, "message_id": place.board}
    return where | {"mark": record.notes[FightPosts].shown[board.KEY].mark, "picture": picture, "pinned": True}


async def fill(path: Path, moments: Sequence[Moment]) -> list[Copy]:
    """Make a database with a live fight for each moment, and all their posts delivered."""
    # Shuffled, so that fights with near numbers are not near on the disk.
    numbers = random.Random(1).sample(range(len(moments)), len(moments))
    async with referee_on(path) as referee:
        for start in range(0, len(numbers), 500):
            batch = [_copied(moments[number], Place(number)) for number in numbers[start : start + 500]]
            async with referee.database.writing() as connection:
                for table in (*_TABLES, records, sent):
                    await connection.execute(insert(table), [row for rows in batch for row in rows[table]])
    return [Copy(Place(number), moment.to_come) for number, moment in enumerate(moments)]


def in_turn(copies: Sequence[Copy]) -> list[tuple[Copy, Attack]]:
    """All their orders, one from each fight at a time."""
    longest = max(len(copy.to_come) for copy in copies)
    return [(copy, copy.to_come[step]) for step in range(longest) for copy in copies if step < len(copy.to_come)]
