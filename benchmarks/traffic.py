"""Requests to Discord that count towards its rate limit, for each command.

16 brisk fights are played by slash command at the offline table. Players answer at the looks of `pace.py`, hours apart,
so reminders go out and no edit is saved by haste. Every request counts but the answers to interactions, which Discord's
limit leaves out. A reminder also asks the gateway whether the late players are still members; that has a limit of its
own, and a figure of its own. Set-up is the 11 commands from `/fight start` to `/fight begin`.

The second style has the same looks, but the players answer in order of play, so that every order is declared at once.

Discord allows a bot 50 requests a second, or 4,320,000 a day. The last figure divides that by the requests a day for
one live fight. It is a ceiling, for brisk fights spread evenly round the clock.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from discord import Guild

from benchmarks.figures import Figure, at_most
from benchmarks.looks import Looks
from benchmarks.party import ENEMIES, GIRLS, PROSE, Sight
from bot.durations import DAY, HOUR
from bot.offline.steps import Step
from bot.offline.table import Table
from bot.referee.context import CommandContext
from bot.referee.referee import own_request

ALLOWED_A_SECOND = 50
_KINDS = {"POST": "posts", "PATCH": "edits", "DELETE": "deletions", "PUT": "pins", "GET": "look-ups"}


@dataclass
class Tally:
    commands: int = 0
    seconds: float = 0
    requests: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.commands + other.commands, self.seconds + other.seconds, self.requests + other.requests)

    @property
    def rate(self) -> float:
        return self.requests.total() / self.commands


class Game:
    """One fight at the offline table, which runs the whole bot on a virtual clock."""

    def __init__(self, table: Table, number: int, *, in_order: bool) -> None:
        self.table, self.in_order, self.chance = table, in_order, random.Random(number)
        self.looks = {table.user_id(girl): Looks(f"{number} {girl}", self.now) for girl in GIRLS}
        self.names = {table.user_id(girl): girl for girl in GIRLS}
        self._commands, self._since, self._counted = 0, self.now, len(table.requests)

    @property
    def now(self) -> float:
        return self.table.now.timestamp()

    def _count(self, step: Step) -> None:
        if step.refused:
            raise RuntimeError(f"The benchmark's command was refused: {step.private}")
        self._commands += 1

    def _tally(self) -> Tally:
        """Since the last one. Answers to interactions are outside Discord's limit."""
        requests = self.table.requests[self._counted :]
        limited = [each for each in requests if not each.path.startswith(("/interactions/", "/webhooks/"))]
        kinds = Counter(_KINDS[each.method] for each in limited)
        tally = Tally(self._commands, self.now - self._since, kinds)
        self._commands, self._since, self._counted = 0, self.now, len(self.table.requests)
        return tally

    async def _sight(self) -> Sight:
        async def look(ctx: CommandContext) -> Sight:
            return Sight.of(ctx)

        table = self.table
        call = own_request(table.guild_id, table.channel_id, table.channel_id)
        return await table.call(table.bot.referee.query(call, look))

    async def set_up(self) -> Tally:
        table = self.table
        self._count(await table.slash("gm", "fight start"))
        for girl, sheet in GIRLS.items():
            await table.wait(HOUR)
            self._count(await table.slash(girl, "character create", name=girl, **sheet))
            self._count(await table.slash(girl, "fight join"))
        await table.wait(HOUR)
        self._count(await table.slash("gm", "npc add", **ENEMIES))
        self._count(await table.slash("gm", "fight begin"))
        return self._tally()

    async def fight(self) -> Tally:
        while not (sight := await self._sight()).is_over:
            if sight.board.paused:
                self._count(await self.table.slash("gm", "gm resume"))
            else:
                await self._play_round(sight)
        # Any edit that was put off is counted too.
        await self.table.wait(HOUR)
        return self._tally()

    async def _play_round(self, opening: Sight) -> None:
        looks = sorted((self.looks[player].after(self.now), player) for player in opening.standing)
        players = opening.standing if self.in_order else [player for _, player in looks]
        for (moment, _), player in zip(looks, players, strict=True):
            await self.table.wait(max(0, moment - self.now))
            sight = await self._sight()
            if sight.is_over or sight.board.round != opening.board.round:
                return
            target = sight.any_foe(self.chance)
            self._count(await self.table.slash(self.names[player], "attack", target=target, text=PROSE))


async def play_all(folder: Path, fights: int, *, in_order: bool) -> tuple[Tally, Tally]:
    """The set-up, and the fighting."""
    set_up, fighting = Tally(), Tally()
    for number in range(fights):
        async with Table(folder / f"{in_order}-{number}.db", seed=number) as table:
            game = Game(table, number, in_order=in_order)
            set_up += await game.set_up()
            fighting += await game.fight()
    return set_up, fighting


async def measure(folder: Path, fights: int = 16) -> list[Figure]:
    with patch.object(Guild, "query_members", autospec=True, side_effect=Guild.query_members) as on_gateway:
        set_up, fighting = await play_all(folder, fights, in_order=False)
    worst_set_up, worst = await play_all(folder, fights, in_order=True)
    whole, name = set_up + fighting, "Requests a command"
    a_day = whole.requests.total() / (whole.seconds / DAY)
    return [
        Figure(f"{name}, whole brisk fight", whole.rate, target=at_most(3, whole.rate)),
        Figure(f"{name}, set-up alone", set_up.rate),
        Figure(f"{name}, fighting alone", fighting.rate),
        *(Figure(f"… of which {kind}", count / fighting.commands) for kind, count in fighting.requests.most_common()),
        Figure("Roll calls on the gateway a command, fighting alone", on_gateway.call_count / fighting.commands),
        Figure(f"{name}, answering in order of play, whole fight", (worst_set_up + worst).rate),
        Figure(f"{name}, answering in order of play, fighting alone", worst.rate),
        Figure("Commands a day, for one live fight", whole.commands / (whole.seconds / DAY)),
        Figure("Requests a day, for one live fight", a_day),
        Figure(f"Live fights at {ALLOWED_A_SECOND} requests a second", round(ALLOWED_A_SECOND * DAY / a_day, -3)),
    ]
