"""Deciding where a command's news goes: in an aside, on the fight's prompt, or on a new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.features.absence import absence
from bot.features.channel import alerts, asides, board, prompt, results
from bot.features.channel.alerts import Alert
from bot.features.channel.results import ON_THE_PROMPT, Items
from bot.features.channel.state import FightPosts, Prompt, Section, messages
from bot.referee.context import CommandContext
from bot.referee.documents import decode
from bot.referee.plugins import Plugin, Told
from bot.voice import layout, prompts, table_events
from bot.voice.markup import length, mention, pages
from bot.voice.messages import Post
from rules import events
from rules.board import board_of
from rules.state import Combatant

# With this many of the bot's posts beneath it, the prompt is posted again, so that its buttons are at hand.
FARTHEST = 3
# The most that a prompt shows of turns taken since it was posted, in characters.
_SO_FAR = 1200
_IN_THE_LOBBY = (table_events.Enrolled, events.Joined, events.Arrived, events.Removed)
# The seal is for ever, so it goes in a post that is never edited.
_LASTING = (table_events.Opened, table_events.Sealed)
_NOT_PLAY = (*ON_THE_PROMPT, *_LASTING, events.Paused, table_events.WordsReturned)
_NEED_A_NEW_PROMPT = (table_events.Undone, table_events.Rewound, events.Paused, events.Resumed, events.RoundOpened)


@dataclass
class _News:
    """What one command has to say of a fight."""

    told: Told
    items: Items
    # The command's key, if there is anything for a Dice button to show.
    dice: list[str]
    fell: list[Combatant]


class ChannelPlugin(Plugin):
    # The ids of those who were standing before the command.
    _were_up: frozenset[str] = frozenset()

    def before_handler(self) -> None:
        scene = self.ctx.scene
        self._were_up = (
            frozenset(c.id for c in scene.live.present if scene.is_up(c)) if scene.has_live_fight else frozenset()
        )

    def post(self, told: Told) -> None:
        ctx, items = self.ctx, asides.for_the_channel(self.ctx, told.passages)
        has_dice = ctx.campaign.style != "plain" and (ctx.dice.faces or any(one.dice for one in told.passages))
        dice = [ctx.request.key] if has_dice else []
        if (record := ctx.fight_in_play) is None:
            asides.post(ctx, items, dice=dice)
            _post_returned_words(ctx, [])
            return
        asides.post(ctx, [item for item in items if isinstance(item[0], _LASTING)])
        # A new board goes above the news. An edit of it comes last, so that no result waits for its picture.
        has_board = board.KEY in messages(ctx)
        if record.fight.round and not has_board:
            board.show(ctx)
        items = [item for item in items if not isinstance(item[0], _LASTING)]
        _post_news(ctx, _News(told, items, dice, alerts.fallen(ctx, record, self._were_up)))
        if has_board:
            board.show(ctx)


def _has(ctx: CommandContext, kinds: type | tuple[type, ...]) -> bool:
    return any(isinstance(event, kinds) for event in ctx.scene.events)


def _post_news(ctx: CommandContext, news: _News) -> None:
    state = ctx.state(FightPosts)
    if ctx.request.embeds is not None:
        state.no_cards = not ctx.request.embeds
    if state.prompt and state.prompt.declared is not None:
        _note_declarations(ctx, state.prompt)
    if not ctx.scene.has_live_fight:
        _post_ending(ctx, news)
        return
    notices = alerts.of_a_live_fight(ctx, ctx.latest, news.fell)
    played = ctx.scene.events[news.told.own_events :]
    if not _has(ctx, events.RoundOpened) and all(isinstance(event, _NOT_PLAY) for event in played):
        _post_between_turns(ctx, news, notices)
    elif state.prompt and not notices and _fits_on(ctx, state.prompt, news):
        state.prompt.so_far += results.passages_of(news.items)
        state.prompt.dice_so_far = [*state.prompt.dice_so_far[:1], *(news.dice or state.prompt.dice_so_far[1:])]
        ctx.post(*alerts.offers(ctx, ctx.latest))
        _update_prompt(ctx, state.prompt)
    else:
        sections, dice = _post_all_but_last(ctx, news)
        ctx.post(*alerts.offers(ctx, ctx.latest))
        _post_prompt(ctx, news.told, Prompt(key=ctx.new_id(), results=sections, dice=dice), notices)


def _note_declarations(ctx: CommandContext, old: Prompt) -> None:
    """If the round has just been played, they are read from the fight as it was before its first turn."""
    if table_events.is_taken_back(ctx.scene.events):
        old.declared = None
    elif point := next((point for point in ctx.open.checkpoints if point.round == old.round), None):
        prompt.note_declarations(ctx, old, decode(point.fight, ctx.game.fight_type))
    elif ctx.latest.fight.round == old.round:
        prompt.note_declarations(ctx, old, ctx.latest.fight)


def _fits_on(ctx: CommandContext, old: Prompt, news: _News) -> bool:
    """Whether these turns can be added to the prompt, so that the round is still one post. They must ping nobody."""
    if news.told.own_events or news.told.asked or _has(ctx, _NEED_A_NEW_PROMPT):
        return False
    size = sum(map(length, layout.as_text([*old.so_far, *results.passages_of(news.items)])))
    return bool(old.round) and not (old.posts_below or ctx.state(FightPosts).no_cards) and size <= _SO_FAR


def _post_between_turns(ctx: CommandContext, news: _News, notices: list[Alert]) -> None:
    """Post news that is no turn, and leave the prompt where it is unless it has to be posted again."""
    old, fight = ctx.state(FightPosts).prompt, ctx.latest.fight
    # The prompt itself says who has come to the lobby, and that the fight is paused.
    arrivals = [item for item in news.items if fight.phase == "setup" and isinstance(item[0], _IN_THE_LOBBY)]
    asides.post(
        ctx, [item for item in news.items if item not in arrivals and item[0] != events.Paused()], notices, news.dice
    )
    ctx.post(*alerts.offers(ctx, ctx.latest))
    below = _new_posts(ctx)
    if old and not (_has(ctx, _NEED_A_NEW_PROMPT) or (below and old.posts_below + below >= FARTHEST)):
        old.notices = [passage.line for _, passage in arrivals[-1:]] or old.notices
        _update_prompt(ctx, old, _nudges(ctx, news.told))
    elif old or ctx.scene.events or news.told.asked:
        if old and fight.phase == "declare":
            # The new prompt shows them as they now are.
            old.declared = None
        _post_prompt(ctx, news.told, Prompt(key=ctx.new_id()), [])


def _post_all_but_last(ctx: CommandContext, news: _News) -> tuple[list[Section], list[str]]:
    """Post the results that will not fit in one post. Returns the sections for that one, and its Dice button's keys."""
    state, so_far, dice = ctx.state(FightPosts), [], news.dice
    if (old := state.prompt) and old.so_far:
        so_far, dice = old.so_far, [*old.dice_so_far[:1], *(dice or old.dice_so_far)]
        old.so_far, old.dice_so_far = [], []
    sections = results.sections(ctx, news.items, so_far, news.fell)
    posts = layout.as_posts(results.cards(ctx, sections), embeds=not state.no_cards)
    if not state.no_cards:
        ctx.post(*posts[:-1])
        return sections, dice
    for last in posts[-1:]:
        last.rows = prompts.with_dice([], ctx.latest.id, dice)
    ctx.post(*posts)
    return [], []


def _post_ending(ctx: CommandContext, news: _News) -> None:
    record, alert = ctx.latest, alerts.of_the_end(ctx, ctx.latest)
    sections, dice = _post_all_but_last(ctx, news)
    pings = alerts.reachable(ctx, alert.users)
    posts = alerts.pinging(pages([alert.line(pings)]), pings)
    needs = [need for event in ctx.scene.events if isinstance(event, events.SickList) for need in event.needs]
    rows = (
        [prompts.aftermath_row(record.at, treatable=any(need.medics for need in needs))] if record.fight.round else []
    )
    posts[-1].cards, posts[-1].rows = results.last_cards(ctx, sections), prompts.with_dice(rows, record.id, dice)
    ctx.post(*posts)
    prompt.close(ctx)
    _post_returned_words(ctx, [])


def _asked(ctx: CommandContext, told: Told) -> list[prompts.Wanted]:
    return [one for one in prompt.wanted(ctx) if one.ask.key in told.asked] if told.asked else []


def _post_prompt(ctx: CommandContext, told: Told, new: Prompt, notices: list[Alert]) -> None:
    """Post a new prompt, and close the old one."""
    state, fight = ctx.state(FightPosts), ctx.latest.fight
    users = [user for one in _asked(ctx, told) for user in one.users] + [u for alert in notices for u in alert.users]
    new.pinged = alerts.reachable(ctx, [*users, *(ctx.gms if absence.is_deserted(ctx) else [])])
    new.round, new.notices = fight.round, [alert.line(new.pinged) for alert in notices]
    if state.prompt:
        new.out, new.out_earlier = state.prompt.out, state.prompt.out_earlier
    if _has(ctx, events.RoundOpened):
        new.out, new.out_earlier = [c.id for c in fight.present if c.sheet.is_npc and not ctx.scene.is_up(c)], new.out
        new.standings = prompt.standings(ctx, new, board_of(ctx.game, fight)) if fight.round > 1 else ""
    if fight.phase == "declare" or _has(ctx, events.RoundOpened):
        new.declared = {}
        prompt.note_declarations(ctx, new, fight)

    post = prompt.as_it_stands(ctx, new)
    post.checks_members = bool(told.reminded and post.pings)
    # With a great many players, the prompt has no room to ping them all.
    rest = [user for user in new.pinged if user not in post.pings]
    ctx.post(*alerts.pinging(pages([" ".join(map(mention, rest))]), rest))
    _post_returned_words(ctx, post.pings)
    messages(ctx).show(new.key, post)
    prompt.close(ctx)
    state.prompt = new


def _nudges(ctx: CommandContext, told: Told) -> list[tuple[Post, list[str]]]:
    """A line for those who are newly asked, or late, with the keys of its asks. A long one takes several posts."""
    asked = _asked(ctx, told)
    if not (pings := alerts.reachable(ctx, (user for one in asked for user in one.users))):
        return []
    lines = prompts.asking_lines(asked, f"Round {ctx.latest.fight.round}", pings)
    if told.reminded:
        lines[-1] = f"{lines[-1]} Half time. {told.narrator.line('reminder')}".strip()
    posts = alerts.pinging(pages(lines, "\n"), pings)
    posts[-1].rows = prompts.rows_for(ctx.scene, ctx.latest.at, [one.ask for one in asked])
    for post in posts:
        post.checks_members = bool(told.reminded and post.pings)
    return [(post, [one.ask.key for one in asked]) for post in posts]


def _update_prompt(ctx: CommandContext, old: Prompt, nudges: Sequence[tuple[Post, list[str]]] = ()) -> None:
    """Post any nudges, bring the prompt up to date, and delete the nudges that have been answered."""
    state, kept = ctx.state(FightPosts), messages(ctx)
    for post, asks in nudges:
        state.nudges[key := ctx.new_id()] = asks
        kept.show(key, post)
    _post_returned_words(ctx, [])
    old.posts_below += _new_posts(ctx) - len(nudges)
    kept.show(old.key, prompt.as_it_stands(ctx, old))
    open_asks = {ask.key for ask in ctx.latest.fight.asks}
    state.nudges = {key: asks for key, asks in state.nudges.items() if open_asks.intersection(asks)}
    kept.keep_only({board.KEY, old.key, *state.nudges})


def _post_returned_words(ctx: CommandContext, about_to_be_pinged: list[int]) -> None:
    pinged = {user for _, post in ctx.posts if not post.replaces for user in post.pings}
    ctx.post(*alerts.of_returned_words(ctx, pinged.union(about_to_be_pinged)))


def _new_posts(ctx: CommandContext) -> int:
    """How many messages this command has so far added to its channel."""
    return sum(channel == ctx.request.channel and not post.replaces for channel, post in ctx.posts)
