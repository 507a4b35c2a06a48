"""What one command says in the channel."""

from dataclasses import dataclass
from typing import Any

from bot.referee import absence
from bot.referee.context import CommandContext
from bot.referee.documents import CampaignPeople
from bot.referee.fight_record import FightRecord
from bot.referee.posting.narrating import narrate
from bot.voice import boards, prompts, table_events
from bot.voice.markup import bold, mention, pages, plain, small
from bot.voice.messages import Button, Post
from bot.voice.narration import terms
from bot.voice.narrator import Narrator
from bot.voice.posts import passages
from rules import events, roster
from rules.board import board_of
from rules.names import listed
from rules.ruleset import RuleSet

_NOT_A_TURN = (table_events.Undone, table_events.Rewound, events.Began)


@dataclass
class Posting:
    # The passage for each event, which the log keeps.
    told: list[str]
    posts: list[Post]
    # The keys of the asks that are pinged for.
    pinged: set[str]


def compose(
    ctx: CommandContext, record: FightRecord | None, pinged: set[str], reminded: bool, first_round: int
) -> Posting:
    """`record` is the fight that the command touched, if any."""
    said, voice = narrate(ctx, record)
    told = [passage.in_full for passage in said]
    posts = _compose(ctx, record, voice, told, pinged, reminded, first_round)
    if record and record.fight.round and not record.bookkeeping.board_posted:
        record.bookkeeping.board_posted = True
        posts.insert(0, Post(ctx.new_id(), board_of=record.id))
    return Posting(told, posts, pinged)


def _compose(
    ctx: CommandContext,
    record: FightRecord | None,
    voice: Narrator,
    told: list[str],
    pinged: set[str],
    reminded: bool,
    first_round: int,
) -> list[Post]:
    happened = ctx.scene.events
    if not (any(told) or pinged):
        return []
    heading = None
    if record and first_round and (ctx.checkpoints or _only_declarations(happened)):
        opened_first = ctx.checkpoints and ctx.checkpoints[0].round > first_round
        if not opened_first and not any(isinstance(event, _NOT_A_TURN) for event in happened):
            heading = bold(f"Round {first_round}: {record.fight.name}")
    laid = passages(happened, told, heading)
    ending, pings, rows = _ending(ctx, record, voice, pinged, reminded) if record else ([], [], [])
    if ending and happened and isinstance(happened[-1], events.RoundOpened):
        ending.insert(0, laid.pop())
    texts = pages([*laid, "\n".join(ending)])
    # Only a GM can resume a deserted fight, even if her own character is among the missing.
    roused = set(ctx.people.gms) - absence.excused(ctx) if is_deserted(happened) else set()
    pings = [user for user in dict.fromkeys(pings) if user not in ctx.scene.absent - roused]
    posts = []
    # Only the ending pings, and with a great many players it may itself fill several posts.
    for text in reversed(texts):
        here = [user for user in pings if mention(user) in text]
        pings = [user for user in pings if user not in here]
        posts.append(Post(ctx.new_id(), text, here, roll_call=bool(reminded and here)))
    posts.reverse()
    if posts:
        posts[-1].rows = rows
    return posts


def is_deserted(happened: list[events.Event]) -> bool:
    return any(isinstance(event, events.Paused) and event.deserted for event in happened)


def _only_declarations(happened: list[events.Event]) -> bool:
    return bool(happened) and all(isinstance(event, events.Declared) for event in happened)


def _ending(
    ctx: CommandContext, record: FightRecord, voice: Narrator, pinged: set[str], reminded: bool
) -> tuple[list[str], list[int], list[list[Button]]]:
    fight, happened, gms = record.fight, ctx.scene.events, ctx.people.gms
    if fight.phase == "over":
        needs = [need for event in happened if isinstance(event, events.SickList) for need in event.needs]
        treatable = any(need.medics for need in needs)
        return [], [], [prompts.aftermath_row(record.at, treatable=treatable)] if fight.round else []
    wanted = record.wanted(ctx.people)
    pings = [user for one in wanted if one.ask.key in pinged for user in one.users]
    rows, lines = prompts.rows_for(fight, record.at), []
    to_gms = listed(map(mention, gms), "or", most=5)
    opened = any(
        isinstance(event, events.RoundOpened | table_events.Undone | table_events.Rewound) for event in happened
    )
    if fight.phase == "setup" or (fight.round > 1 and opened) or ctx.checkpoints or reminded:
        lines.append(boards.standings(board_of(ctx.game, fight)))
    offers = {
        character: name
        for event in happened
        if isinstance(event, table_events.WentAway) and event.cause in ("missed", "left")
        for character, name in event.characters.items()
    }
    if offers:
        lines.append(f"{to_gms}: what shall I do with {listed(map(bold, offers.values()))}? Or leave it to me.")
        pings += gms
        offered = [prompts.absence_row(record.at, c, name if len(offers) > 1 else None) for c, name in offers.items()]
        rows = offered[: 5 - len(rows)] + rows
    if fight.paused:
        lines.append(f"**Paused**, and the clock is stopped, until {to_gms} presses Resume.")
        if is_deserted(happened):
            pings += gms
    elif fight.phase == "setup" and not wanted:
        if len(roster.sides_standing(ctx.scene)) < 2:
            lines.append(f"Players: press **Join**. {to_gms}: add the enemy, then press **Begin**.")
        else:
            lines.append(f"There is still time to **Join**. {to_gms}: press **Begin** when everyone is here.")
    else:
        lines += prompts.wanted_lines(wanted)
        if opened and pings and wanted[-1].ask.kind == "order":
            lines[-1] += " " + voice.line("ask_orders")
    return list(filter(None, lines)), pings, rows


def footer(game: RuleSet[Any, Any], people: CampaignPeople, record: FightRecord) -> list[str]:
    """What goes beneath the board."""
    fight = record.fight
    if fight.phase == "over":
        return []
    waiting = ["**Paused.** The clock is stopped."] if fight.paused else prompts.wanted_lines(record.wanted(people))
    return [*waiting, small("\n".join([terms(fight.pace, record.deadline), *map(plain, game.rulings(fight))]))]
