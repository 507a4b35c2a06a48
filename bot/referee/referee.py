"""One transaction a command."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import TypeVar
from uuid import uuid4

from bot.referee import absence
from bot.referee.catalogue import Catalogue
from bot.referee.context import Desk
from bot.referee.dice import Luck
from bot.referee.filing import Filing
from bot.referee.request import Call, Observer, Outcome
from bot.store.database import Database
from bot.store.queries import games
from bot.voice.markup import plain
from bot.voice.messages import Reply
from rules.refusal import Refused

T = TypeVar("T")
Work = Callable[[Desk], Reply | Awaitable[Reply]]


def own_call(guild: int, channel: int, home: int, label: str = "") -> Call:
    """For what the bot does by itself. The state, not the key, keeps that from happening twice."""
    return Call(uuid4().hex, guild, channel, home, label=label)


def refusal(refused: Refused) -> Reply:
    return Reply(plain(refused.message) + (f" <#{refused.channel}>" if refused.channel else ""), refused=True)


async def _done(result: Reply | Awaitable[Reply]) -> Reply:
    return await result if isawaitable(result) else result


class Referee:
    def __init__(
        self, database: Database, catalogue: Catalogue, clock: Callable[[], float], luck: Luck | None = None
    ) -> None:
        self.database, self.clock, self.luck = database, clock, luck or Luck()
        self.catalogue = catalogue
        # Told of every outcome, after its commit.
        self.observers: list[Observer] = []

    @property
    def now(self) -> int:
        # A timer may fire a hair early.
        return int(self.clock() + 0.002)

    async def run(self, call: Call, work: Work, *, lean: bool = False) -> Reply:
        """Do the work and commit it. `lean` work needs nobody outside a live fight, which saves a query."""
        try:
            async with self.database.writing() as connection:
                await games.lock(connection, call.guild, call.home)
                desk = Desk(connection, call, self.now, self.luck, self.catalogue)
                await desk.load()
                if desk.row and desk.row.repeat is not None:
                    return Reply(desk.row.repeat)
                if not (lean and desk.has_campaign and desk.scene.has_live_fight):
                    await desk.load_cast()
                filing = Filing(desk)
                reply = await _done(work(desk))
                outcome = await filing.finish(reply)
        except Refused as refused:
            return self.refuse(call, refused)
        self._report(outcome)
        return reply

    async def look(self, call: Call, work: Callable[[Desk], Awaitable[T]]) -> T:
        """Work that only reads. It waits for no writer."""
        async with self.database.reading() as connection:
            desk = Desk(connection, call, self.now, self.luck, self.catalogue)
            await desk.load()
            await desk.load_cast()
            return await work(desk)

    async def read(self, call: Call, work: Work) -> Reply:
        """A command that only reads. Even that shows that its caller is no longer missing."""

        async def answer(desk: Desk) -> tuple[bool, Reply]:
            return absence.is_marked(desk), await _done(work(desk))

        try:
            marked, reply = await self.look(call, answer)
            if marked:
                await self.run(call, absence.only_look_in, lean=True)
                # Her return may have changed whom the fight waits for.
                return (await self.look(call, answer))[1]
        except Refused as refused:
            return self.refuse(call, refused)
        self._report(Outcome(call))
        return reply

    def refuse(self, call: Call, refused: Refused) -> Reply:
        self._report(Outcome(call, refused=True))
        return refusal(refused)

    def _report(self, outcome: Outcome) -> None:
        for observer in self.observers:
            observer(outcome)
