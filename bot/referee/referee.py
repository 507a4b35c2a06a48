"""One transaction a command."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import TypeVar
from uuid import uuid4

from bot.referee import absence, barring, commit, lost_words, secrecy, unreadable
from bot.referee.catalogue import Catalogue
from bot.referee.context import CommandContext
from bot.referee.dice import RandomSource
from bot.referee.play_on import play_on
from bot.referee.posting import approvals
from bot.referee.posting.compose import Occasion, compose
from bot.referee.request import Handled, Observer, Outcome, Request, Result
from bot.store.database import Database
from bot.store.queries import games
from bot.voice.markup import advice
from bot.voice.messages import Reply
from rules.refusal import Refused

T = TypeVar("T")
Work = Callable[[CommandContext], Result | Awaitable[Result]]


def own_request(guild: int, channel: int, home: int, label: str = "") -> Request:
    """For what the bot does by itself. The state, not the key, keeps that from happening twice."""
    return Request(uuid4().hex[:20], guild, channel, home, label=label)


def refusal(refused: Refused) -> Reply:
    rows = [[refused.button]] if isinstance(refused, unreadable.UnreadableFight) else []
    return Reply(advice(refused.message) + (f" <#{refused.channel}>" if refused.channel else ""), rows, refused=True)


async def _handle(ctx: CommandContext, work: Work) -> Handled:
    result = work(ctx)
    done = await result if isawaitable(result) else result
    return done if isinstance(done, Handled) else Handled(done)


async def _carry_out(ctx: CommandContext, work: Work) -> tuple[Handled, Outcome]:
    """The steps of every command that writes."""
    barring.admit_caller(ctx)
    was_away = absence.is_away(ctx)
    before = commit.begin(ctx)
    written = lost_words.waiting(ctx)
    told_before = len(ctx.scene.events) if ctx.has_campaign else 0
    secrecy.conceal(ctx)
    handled = await _handle(ctx, work)
    if not ctx.has_campaign:
        return handled, Outcome(ctx.request, dice=ctx.dice.faces)
    secrecy.keep_quiet(ctx, handled, told_before)
    secrecy.note_appearances(ctx)
    if handled.plays_on:
        barring.keep_out(ctx)
    changed_fight, record = commit.has_changed_fight(ctx), commit.fight_touched(ctx, before)
    absence.offer_recap(ctx, handled.reply, was_away=was_away)
    own_events = len(ctx.scene.events)
    pinged = play_on(ctx, record, handled) if record else set()
    lost_words.hand_back(ctx, written, handled)
    occasion = Occasion(before.round, before.up, own_events, frozenset(pinged), handled.reminded, handled.posts)
    posting = compose(ctx, record, occasion)
    posting.posts += approvals.settle(ctx, handled)
    return handled, await commit.commit(
        ctx, before, handled, posting, changed_fight=changed_fight, own_events=own_events
    )


class Referee:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        clock: Callable[[], float],
        random_source: RandomSource | None = None,
    ) -> None:
        self.database, self.clock, self.random_source = database, clock, random_source or RandomSource()
        self.catalogue = catalogue
        # Told of every outcome, after its commit.
        self.observers: list[Observer] = []

    @property
    def now(self) -> int:
        # A timer may fire a hair early.
        return int(self.clock() + 0.002)

    async def write(self, request: Request, work: Work) -> Reply:
        """Do the work and commit it."""
        try:
            async with self.database.writing() as connection:
                await games.lock(connection, request.guild, request.home)
                ctx = CommandContext(connection, request, self.now, self.random_source, self.catalogue)
                async with unreadable.loaded(ctx, writes=True):
                    if ctx.rows and ctx.rows.repeat is not None:
                        return Reply(ctx.rows.repeat)
                    handled, outcome = await _carry_out(ctx, work)
        except Refused as refused:
            return self.refuse(request, refused)
        self._report(outcome)
        return await self._finish(handled)

    async def _finish(self, handled: Handled) -> Reply:
        return await handled.afterwards(self) if handled.afterwards else handled.reply

    async def query(self, request: Request, work: Callable[[CommandContext], Awaitable[T]]) -> T:
        """Look something up, without waiting for any writer."""
        async with self.database.reading() as connection:
            ctx = CommandContext(connection, request, self.now, self.random_source, self.catalogue)
            async with unreadable.loaded(ctx, writes=False):
                secrecy.conceal(ctx)
                return await work(ctx)

    async def read(self, request: Request, work: Work) -> Reply:
        """Answer a command that only reads. Even that shows that its caller is no longer missing."""

        async def answer(ctx: CommandContext) -> tuple[bool, Handled]:
            return absence.is_marked(ctx) and not barring.is_barred(ctx, request.user), await _handle(ctx, work)

        try:
            marked, handled = await self.query(request, answer)
            if marked:
                welcome = await self.write(request, absence.note_return)
                # Her return may have changed whom the fight waits for.
                handled = (await self.query(request, answer))[1]
                if welcome.rows:
                    absence.add_recap_button(handled.reply, request.key)
                return await self._finish(handled)
        except Refused as refused:
            return self.refuse(request, refused)
        self._report(Outcome(request))
        return await self._finish(handled)

    def refuse(self, request: Request, refused: Refused) -> Reply:
        self._report(Outcome(request, refused=True))
        return refusal(refused)

    def _report(self, outcome: Outcome) -> None:
        for observer in self.observers:
            observer(outcome)
