"""Deciding what one command posts, and which earlier posts it edits."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.referee.context import CommandContext
from bot.referee.documents import Call, Nudge, decode, digest, encode
from bot.referee.fight_record import FightRecord
from bot.referee.posting import alerts, board, calls, results
from bot.referee.posting.alerts import Alert
from bot.referee.posting.narrating import narrate
from bot.referee.posting.results import ON_THE_CALL, Told
from bot.voice import people, prompts, table_events
from bot.voice.markup import length, mention, pages, plain, small
from bot.voice.messages import Card, Post
from bot.voice.narrator import Narrator
from bot.voice.posts import entry_for, laid_out
from rules import events

# With this many of the bot's posts beneath it, the call is posted again, so that its buttons are at hand.
FARTHEST = 3
# The most that a call shows of turns taken since it was posted, in characters.
_SO_FAR = 1200
_IN_THE_LOBBY = (table_events.Enrolled, events.Joined, events.Arrived, events.Removed)
# The seal is for ever, so it goes in a post that is never edited.
_LASTING = (table_events.Opened, table_events.Sealed)
_RESTARTS = (table_events.Undone, table_events.Rewound, events.Paused, events.Resumed, events.RoundOpened)


@dataclass
class Occasion:
    """What the referee knows of a command, besides its events."""

    # The fight's round and who was standing, before it.
    round: int = 0
    were_up: frozenset[str] = frozenset()
    # How many of the events are the handler's own. The rest came of playing on.
    own_events: int = 0
    # The keys of the asks to ping for, and of those among them that are only reminders.
    pinged: frozenset[str] = frozenset()
    reminded: frozenset[str] = frozenset()
    # Those that the handler made for itself.
    posts: Sequence[Post] = ()


@dataclass
class Posting:
    # The passage for each event, which the log keeps.
    told: list[str]
    posts: list[Post]
    board_is_stale: bool = False


def compose(ctx: CommandContext, record: FightRecord | None, occasion: Occasion) -> Posting:
    """`record` is the fight that the command touched, if any."""
    passages, voice = narrate(ctx, record)
    for event, passage in zip(ctx.scene.events, passages, strict=True):
        if isinstance(event, table_events.Said):
            # It is in the Headmistress's voice, and moderators need to know whose.
            passage.text += "\n" + small(f"Written by {plain(ctx.request.user_name)}")
    happened, parts = (
        ctx.scene.events,
        people.parts_played([*ctx.scene.everyone(), *ctx.retired.values()], ctx.people.gms),
    )
    told: Told = [(e, entry_for(e, passage, ctx.campaign.style)) for e, passage in zip(happened, passages, strict=True)]
    for event, entry in told:
        # "Morag's player" would not say who has enrolled Morag.
        is_own = isinstance(event, table_events.Enrolled) and event.player == ctx.request.user
        called = {ctx.user: ctx.request.user_name} if is_own else parts
        entry.text = people.in_words(entry.text, called, alerts.reachable(ctx, _concerned(event)))
    dice = [ctx.request.key] if ctx.dice.faces or any(passage.dice for passage in passages) else []
    if ctx.campaign.style == "plain":
        dice = []
    log = [passage.in_full for passage in passages]
    if record is None:
        return Posting(log, _with_returned_words(ctx, None, [*occasion.posts, *_aside(ctx, told, [], dice)]))
    posts = [*occasion.posts, *_FightPosts(ctx, record, occasion, voice, told, dice).posts()]
    return Posting(log, _with_returned_words(ctx, record.bookkeeping.call, posts), board.note_change(ctx, record))


def _with_returned_words(ctx: CommandContext, call: Call | None, posts: list[Post]) -> list[Post]:
    """That notice goes after the news that explains it, but before a new call."""
    notices = alerts.of_returned_words(ctx, {user for post in posts if not post.replaces for user in post.pings})
    place = next((n for n, post in enumerate(posts) if call and post.mark == call.mark), len(posts))
    if call and place == len(posts):
        call.posts_below += len(notices)
    return [*posts[:place], *notices, *posts[place:]]


def _concerned(event: events.Event) -> list[int]:
    """The member to whom it is news."""
    if isinstance(event, table_events.HandedOver):
        return [event.player]
    return [event.about] if isinstance(event, table_events.Announced) and event.about else []


def _pinging(ctx: CommandContext, texts: list[str], users: list[int]) -> list[Post]:
    """A post for each text. Each user is pinged by the first that mentions her."""
    posts = []
    for text in texts:
        posts.append(Post(ctx.new_id(), text, [user for user in users if mention(user) in text]))
        users = [user for user in users if user not in posts[-1].pings]
    return posts


def _aside(ctx: CommandContext, told: Told, notices: list[Alert], dice: list[str]) -> list[Post]:
    """Something that is no part of a round, such as a ruling or a plain roll. It has no call for orders."""
    users = [*(user for alert in notices for user in alert.users), *(u for event, _ in told for u in _concerned(event))]
    pings = alerts.reachable(ctx, users)
    entries = [entry for event, entry in told if not isinstance(event, ON_THE_CALL)]
    posts = _pinging(ctx, pages(["\n".join(alert.line(pings) for alert in notices), *laid_out(entries)]), pings)
    if posts:
        posts[-1].rows = prompts.with_dice([], "", dice)
    return posts


class _FightPosts:
    def __init__(
        self, ctx: CommandContext, record: FightRecord, occasion: Occasion, voice: Narrator, told: Told, dice: list[str]
    ) -> None:
        self.ctx, self.record, self.occasion, self.voice, self.dice = ctx, record, occasion, voice, dice
        self.fight, self.bookkeeping, self.happened = record.fight, record.bookkeeping, ctx.scene.events
        self.lasting: Told = [(event, entry) for event, entry in told if isinstance(event, _LASTING)]
        self.told = [(event, entry) for event, entry in told if not isinstance(event, _LASTING)]
        self.fell = alerts.fallen(ctx, record, occasion.were_up)
        if ctx.request.embeds is not None:
            self.bookkeeping.no_cards = not ctx.request.embeds

    def _has(self, kinds: type | tuple[type, ...]) -> bool:
        return any(isinstance(event, kinds) for event in self.happened)

    @property
    def _has_results(self) -> bool:
        """Whether any of the round was played."""
        played = self.happened[self.occasion.own_events :]
        unplayed = (*ON_THE_CALL, *_LASTING, events.Paused, table_events.WordsReturned)
        return self._has((events.RoundOpened, events.Ended)) or not all(isinstance(event, unplayed) for event in played)

    def posts(self) -> list[Post]:
        posts = _aside(self.ctx, self.lasting, [], [])
        if self.fight.round and not self.bookkeeping.board_posted:
            self.bookkeeping.board_posted = True
            posts.append(Post(self.ctx.new_id(), board_of=self.record.id))
        if (call := self.bookkeeping.call) and call.declared is not None:
            self._note_declarations(call)
        return posts + (self._ending() if self.fight.phase == "over" else self._going_on())

    def _note_declarations(self, call: Call) -> None:
        """If the round has been played, they are read from the fight as it was before its first turn."""
        if alerts.is_taken_back(self.happened):
            call.declared = None
        elif point := next((point for point in self.ctx.checkpoints if point.round == call.round), None):
            calls.note_declarations(self.ctx, call, decode(point.fight, self.ctx.game.fight_type))
        elif self.fight.round == call.round:
            calls.note_declarations(self.ctx, call, self.fight)

    def _results(self) -> tuple[list[Post], list[Card], list[str]]:
        """The posts that go first, the cards for the last, and the keys for its Dice button."""
        old, so_far, dice = self.bookkeeping.call, [], self.dice
        if old and old.so_far:
            so_far, dice, old.so_far, old.dice_so_far = (
                old.so_far,
                [*old.dice_so_far[:1], *(dice or old.dice_so_far)],
                [],
                [],
            )
        cards = results.cards(self.told, so_far, self.fight, self.occasion.round, self.fell)
        if self.bookkeeping.no_cards:
            earlier = [Post(self.ctx.new_id(), text) for text in pages(card.flattened for card in cards)]
            if earlier:
                earlier[-1].rows = prompts.with_dice([], self.record.id, dice)
            return earlier, [], []
        *groups, last = results.by_message(cards) or [[]]
        return [Post(self.ctx.new_id(), cards=group) for group in groups], last, dice

    def _ending(self) -> list[Post]:
        ctx, alert = self.ctx, alerts.of_the_end(self.ctx, self.record)
        earlier, cards, dice = self._results()
        pings = alerts.reachable(ctx, alert.users)
        *more, last = _pinging(ctx, pages([alert.line(pings)]), pings)
        needs = [need for event in self.happened if isinstance(event, events.SickList) for need in event.needs]
        rows = (
            [prompts.aftermath_row(self.record.at, treatable=any(n.medics for n in needs))] if self.fight.round else []
        )
        last.cards, last.rows = cards, prompts.with_dice(rows, self.record.id, dice)
        return [*earlier, *more, last, *calls.close_all(ctx, self.record)]

    def _going_on(self) -> list[Post]:
        ctx, old = self.ctx, self.bookkeeping.call
        notices = alerts.of_a_live_fight(ctx, self.record, self.fell)
        offers = alerts.offers(ctx, self.record)
        if self._has_results:
            if old and self._shows_on(old, notices):
                return [*offers, *self._refresh(old, len(offers))]
            earlier, cards, dice = self._results()
            return [*earlier, *self._new_call(cards, dice, notices, offers)]

        told, welcome = self.told, []
        if self.fight.phase == "setup":
            welcome = [entry.text.partition("\n")[0] for event, entry in told if isinstance(event, _IN_THE_LOBBY)][-1:]
            told = [(event, entry) for event, entry in told if not isinstance(event, _IN_THE_LOBBY)]
        # The call itself says that the fight is paused.
        told = [(event, entry) for event, entry in told if event != events.Paused()]
        posts = [*_aside(ctx, told, notices, self.dice), *offers]
        below = len(posts) + sum(not post.replaces for post in self.occasion.posts)
        if old is None and not (self.happened or self.occasion.pinged):
            return posts
        if old and welcome:
            old.notices = welcome
        if old is None or self._has(_RESTARTS) or (below and old.posts_below + below >= FARTHEST):
            if old and self.fight.phase == "declare":
                # The new call shows them as they now are.
                old.declared = None
            return posts + self._new_call([], [], [], [])
        return [*posts, *self._nudge(), *self._refresh(old, below)]

    def _shows_on(self, call: Call, notices: list[Alert]) -> bool:
        """Turns that ping nobody are added to the call, if it has room, so that the round is still one post."""
        own = self.happened[: self.occasion.own_events]
        if (
            own
            or notices
            or self.occasion.pinged
            or self._has(_RESTARTS)
            or not call.round
            or self.bookkeeping.no_cards
        ):
            return False
        so_far = [*call.so_far, *(entry for event, entry in self.told if not isinstance(event, ON_THE_CALL))]
        if call.posts_below or sum(map(length, laid_out(so_far))) > _SO_FAR:
            return False
        call.so_far, call.dice_so_far = so_far, [*call.dice_so_far[:1], *(self.dice or call.dice_so_far[1:])]
        return True

    def _asked(self) -> list[prompts.Wanted]:
        return [one for one in calls.wanted(self.ctx, self.record) if one.ask.key in self.occasion.pinged]

    def _new_call(self, cards: list[Card], dice: list[str], notices: list[Alert], offers: list[Post]) -> list[Post]:
        ctx, record, old, fight = self.ctx, self.record, self.bookkeeping.call, self.fight
        users = [user for one in self._asked() for user in one.users] + [u for alert in notices for u in alert.users]
        pings = alerts.reachable(ctx, [*users, *(ctx.people.gms if alerts.is_deserted(self.happened) else [])])
        call = Call(mark=ctx.new_id(), cards=cards, dice=dice, pinged=pings, round=fight.round)
        call.notices = [alert.line(pings) for alert in notices]
        if old:
            call.out, call.out_earlier = old.out, old.out_earlier
        if self._has(events.RoundOpened):
            call.out, call.out_earlier = (
                [c.id for c in fight.present if c.sheet.is_npc and not ctx.scene.is_up(c)],
                call.out,
            )
            call.standings = calls.standings(ctx, record, call) if fight.round > 1 else ""
        if fight.phase == "declare" or self._has(events.RoundOpened):
            call.declared = {}
            calls.note_declarations(ctx, call, fight)

        post = calls.as_it_stands(ctx, record, call)
        call.shown, post.roll_call = digest(encode(post)), bool(self.occasion.reminded and post.pings)
        # With a great many players, the call has no room to ping them all.
        rest = [user for user in pings if user not in post.pings]
        more = _pinging(ctx, pages([" ".join(map(mention, rest))]), rest)
        closing = calls.close_all(ctx, record)
        self.bookkeeping.call = call
        return [*offers, *more, post, *closing]

    def _nudge(self) -> list[Post]:
        """A line for those who are newly asked, or late."""
        ctx, asked, reminded = self.ctx, self._asked(), bool(self.occasion.reminded)
        if not (pings := alerts.reachable(ctx, (user for one in asked for user in one.users))):
            return []
        lines = prompts.call_lines(asked, f"Round {self.fight.round}", pings)
        if reminded:
            lines[-1] = f"{lines[-1]} Half time. {self.voice.line('reminder')}".strip()
        posts = _pinging(ctx, pages(lines, "\n"), pings)
        posts[-1].rows = prompts.rows_for(ctx.scene, self.record.at, [one.ask for one in asked])
        keys = [one.ask.key for one in asked]
        self.bookkeeping.nudges += [Nudge(mark=post.mark, asks=keys) for post in posts]
        return [replace(post, roll_call=reminded and bool(post.pings)) for post in posts]

    def _refresh(self, call: Call, posted: int) -> list[Post]:
        """Bring the call up to date, and delete the nudges that have been answered."""
        call.posts_below += posted
        still_asked, nudges = {ask.key for ask in self.fight.asks}, self.bookkeeping.nudges
        self.bookkeeping.nudges = [nudge for nudge in nudges if still_asked & set(nudge.asks)]
        answered = [Post(self.ctx.new_id(), replaces=n.mark) for n in nudges if n not in self.bookkeeping.nudges]
        return [*calls.edit(self.ctx, self.record, call), *answered]
