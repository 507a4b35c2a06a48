"""Calendar hours a round and a fight, and commands a round.

200 fights in each style are played through the real referee on a virtual clock, reminders and deadlines included.

- The four players and the GM each look in at random (a Poisson process), four times a day on average, within 16
  waking hours. Each one's day is shifted by a random 0 to 8 hours. All four styles get the same looks.
- A player who looks in knows only the board and the prompts, and answers whatever is asked. Pings hurry nobody.
  The player leaves once a round ends, so one look never serves two rounds.
- At book pace a player declares, carries out and defends, each when asked. At brisk pace the player gives `/attack`.
  With standing orders the player gives `/orders keep-attacking` when asked, and anyone who looks in presses Carry on.
  "Fighting on" adds `until:hurt`.
- The limit is the time from a round's opening until every player who is still standing has looked once. It is under
  the 12 hours of four players because some fall as a fight goes on.

Hours and commands are averaged over a fight's rounds, and the figure is that of the median fight. A fight's hours run
from its first round's opening to its end, so set-up is left out. A missed deadline costs no command, so a brisk round
can take fewer than one a player.
"""

import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal

from benchmarks.figures import Figure, Target, at_most, percentile
from benchmarks.looks import Looks
from benchmarks.party import Party, attack_on, referee_on
from bot.durations import DAY, HOUR
from bot.features.gm import gm
from bot.features.orders import playing
from bot.features.orders.standing import standing_orders
from bot.features.pacing import deadlines
from bot.referee.plugins import Work
from bot.referee.referee import Referee
from bot.referee.request import Outcome
from rules.state import Pace

MIDNIGHT = 1_767_225_600


@dataclass(frozen=True)
class Style:
    name: str
    pace: Pace
    # How long a player's standing attack lasts, in a style that gives one.
    until: Literal["down", "hurt"] | None = None


BOOK = Style("book", "book")
BRISK = Style("brisk", "brisk")
STANDING = Style("brisk with standing orders", "brisk", until="down")
FIGHTING_ON = Style("brisk, fighting on until hurt", "brisk", until="hurt")


@dataclass
class Clock:
    """The time, and when the bot's timer is set for."""

    now: float = MIDNIGHT
    due: int | None = None

    def notice(self, outcome: Outcome) -> None:
        self.due = outcome.due_at


@dataclass
class Tally:
    """Sums over one fight's rounds."""

    rounds: int = 0
    hours: float = 0
    limit: float = 0
    turns: int = 0
    by_players: int = 0
    by_gm: int = 0


class Game:
    """Fights with the same number have the same looks, whatever their style."""

    def __init__(self, referee: Referee, clock: Clock, style: Style, number: int) -> None:
        self.party, self.clock, self.style = Party(referee, number), clock, style
        self.chance, self.tally = random.Random(number), Tally()
        place = self.party.place
        self.looks = {user: Looks(str(user), MIDNIGHT) for user in (place.gm, *place.players)}

    async def play(self) -> Tally:
        party, clock, tally = self.party, self.clock, self.tally
        clock.now = began = self.looks[party.place.gm].after(MIDNIGHT + self.chance.uniform(0, DAY))
        await party.begin(self.style.pace)
        while not party.sight.is_over:
            standing = party.sight.standing
            tally.rounds += 1
            tally.turns += len(standing)
            tally.limit += (max(self.looks[player].after(clock.now) for player in standing) - clock.now) / HOUR
            while self._round_goes_on:
                await self._next_moment()
        tally.hours = (clock.now - began) / HOUR
        return tally

    @property
    def _round_goes_on(self) -> bool:
        return not self.party.sight.is_over and self.party.sight.board.round == self.tally.rounds

    async def _next_moment(self) -> None:
        party, clock = self.party, self.clock
        moment, user = min((looks.after(clock.now), user) for user, looks in self.looks.items())
        if clock.due is not None and clock.due <= moment:
            clock.now = max(clock.now, clock.due)
            await party.do(None, lambda ctx: deadlines.fall_due(ctx, ctx.latest.id))
            return
        clock.now = moment
        # A player leaves when a round ends, so that one look never serves two rounds. The limit assumes the same.
        while self._round_goes_on and (work := self._wanted_of(user)):
            await party.do(user, work)
            self.tally.by_gm += user == party.place.gm
            self.tally.by_players += user != party.place.gm

    def _wanted_of(self, user: int) -> Work | None:
        sight = self.party.sight
        if sight.board.paused:
            return gm.resume if user == self.party.place.gm else None
        ask = next((one.ask for one in sight.wanted if user in one.users or one.ask.kind == "carry_on"), None)
        if ask is None:
            return None
        if ask.choices:
            return partial(playing.answer, key=ask.key, choice=next(iter(ask.choices)))
        target = sight.any_foe(self.chance)
        if self.style.until:
            return partial(standing_orders, keep_attacking=target, until=self.style.until)
        if self.style.pace == "book":
            return partial(playing.order, as_=None, action="attack", target=target, intent=True)
        return attack_on(target)


async def play_all(path: Path, style: Style, fights: int) -> list[Tally]:
    clock = Clock()
    async with referee_on(path, lambda: clock.now) as referee:
        referee.observers.append(clock.notice)
        return [await Game(referee, clock, style, number).play() for number in range(fights)]


def report(style: Style, tallies: list[Tally]) -> list[Figure]:
    hours, limit = median(t.hours / t.rounds for t in tallies), median(t.limit / t.rounds for t in tallies)
    commands = median((t.by_players + t.by_gm) / t.rounds for t in tallies)
    players = median(t.turns / t.rounds for t in tallies)
    target = {BRISK: at_most(1.1, hours / limit, "×"), STANDING: Target("< 1 ×", hours < limit)}.get(style)
    whole = [t.hours for t in tallies]
    in_a_day = at_most(20, median(whole), "h") if style is FIGHTING_ON else None
    figures = [
        Figure(f"Hours a fight, {style.name}", median(whole), "h", target=in_a_day),
        Figure(f"Hours a fight at the ninth decile, {style.name}", percentile(whole, 0.9), "h"),
        Figure(f"Hours a round, {style.name}", hours, "h", limit, "the limit", target),
        Figure(f"Commands a round, {style.name}", commands, "", players, "players standing"),
    ]
    if style is BRISK:
        each, by_gm = max(t.by_players / t.turns for t in tallies), sum(t.by_gm for t in tallies)
        figures += [
            Figure("Commands a player a round, in the worst brisk fight", each, target=at_most(1, each)),
            Figure(f"Commands from the GM, in all {len(tallies)} brisk fights", by_gm, target=Target("0", not by_gm)),
        ]
    return figures


async def measure(folder: Path, fights: int = 200) -> list[Figure]:
    figures = []
    for number, style in enumerate((BOOK, BRISK, STANDING, FIGHTING_ON)):
        figures += report(style, await play_all(folder / f"{number}.db", style, fights))
    return figures
