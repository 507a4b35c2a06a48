"""/fight export."""

import re
from datetime import UTC, datetime
from typing import Literal

import msgspec

from bot.features.history import fight_history
from bot.features.history.fight_history import FightHistory
from bot.features.history.long_work import in_a_thread
from bot.features.history.transcript import text
from bot.features.history.transcript.bbcode import as_bbcode
from bot.features.history.transcript.model import Entry, Part, Seal, Transcript, as_json
from bot.features.history.transcript.page import as_html
from bot.features.history.transcript.rolls import showings
from bot.interactions.slash import Commands
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.history import Moment
from bot.store.queries import portraits
from bot.voice import people, table_events
from bot.voice.markdown import unmarked
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules.board import board_of
from rules.events import Event
from rules.names import fold
from rules.refusal import Refused
from rules.state import Combatant

commands = Commands()

Format = Literal["html", "bbcode", "json"]
_CHECK = "`headmistress verify` checks its dice"
# The file's ending, and what to do with it.
_FORMATS: dict[Format, tuple[str, str]] = {
    "html": ("html", f"Download it and open it in a browser. {_CHECK}"),
    "bbcode": ("bbcode.txt", "Paste it into a forum post"),
    "json": ("json", _CHECK),
}


@commands.slash(
    "fight export",
    "The whole fight as a file to keep",
    reads=True,
    format="html: a page, the default. bbcode: for a forum. json: for programs",
    fight=fight_history.WHICH,
    secrets="GM: include the NPCs' sheets and hidden numbers",
)
async def export(
    ctx: CommandContext, format: Format = "html", fight: str | None = None, secrets: bool = False
) -> Reply:
    found, now = await fight_history.named(ctx, fight), ctx.now
    if secrets and not is_gm(ctx):
        raise Refused("Only a GM may export a fight with its secrets. Leave that option out.")
    ending, advice = _FORMATS[format]
    title, live = found.fight_record.fight.name, found.fight_record.fight.phase != "over"
    stem = "-".join(re.findall(r"[a-z0-9]+", " ".join(map(fold, title.split())))) or "fight"
    said = [f"{bold(title)}, {'so far' if live else 'in full'}. {advice}."]
    if live and format != "bbcode":
        said.append("Its seed stays secret until the fight ends, so export it again then.")
    if secrets:
        said.append("**This copy holds the GM's secrets.** Do not pass it round.")
        stem += "-gm"

    faces = await portraits.by_name(
        ctx.connection, {sheet.id: sheet.name for sheet in ctx.scene.everyone()} | found.names_by_id
    )

    async def render() -> Reply:
        data = await in_a_thread(_written, found, format, now, secrets, faces)
        return Reply(" ".join(said), files={f"{stem}.{ending}": data})

    return Reply(later=render)


def _written(fight: FightHistory, format_: Format, now: int, secrets: bool, faces: dict[str, bytes]) -> bytes:
    transcript = transcribe(fight, now, secrets=secrets)
    if format_ == "html":
        return as_html(transcript, fight.history.event_types, faces)
    return as_bbcode(transcript) if format_ == "bbcode" else as_json(transcript)


def transcribe(fight: FightHistory, now: int, *, secrets: bool) -> Transcript:
    state, story = fight.fight_record.fight, fight.story()
    parts = people.parts_played((c.sheet for c in state.combatants), fight.gms)
    known = {c.id for c in state.combatants if not c.sheet.is_npc}
    return Transcript(
        id=fight.fight_record.id,
        campaign=fight.campaign,
        ruleset=fight.game.key,
        exported_at=datetime.fromtimestamp(now, UTC),
        secrets=secrets,
        cast=[_part(fight, combatant, secrets) for combatant in state.combatants],
        board=board_of(fight.game, state, secrets=secrets),
        seals=[
            Seal(hash=seed.hash, seed=seed.secret if seed.shown else None, rolls=seed.rolls, dice=seed.dice)
            for seed in fight.fight_record.bookkeeping.seeds
        ],
        unchecked=sum(not shown.is_checkable for moment, _ in story for shown in showings(moment.event)),
        entries=[_entry(moment, markdown, parts, None if secrets else known) for moment, markdown in story],
    )


def _part(fight: FightHistory, combatant: Combatant, secrets: bool) -> Part:
    sheet = combatant.sheet
    # The first two parts of a player's sheet are those that were posted when it was made.
    known = list(fight.game.describe(sheet).items())[: None if secrets else 0 if sheet.is_npc else 2]
    return Part(name=sheet.name, side=combatant.side, player=sheet.player, removed=combatant.removed, sheet=dict(known))


def _entry(moment: Moment[Event], markdown: str, parts: dict[int, str], known: set[str] | None) -> Entry:
    """`known` are the ids that the reader may see, or None for a GM's copy. An NPC's would give away a disguise."""
    if isinstance(event := moment.event, table_events.HandedOver):
        markdown = people.in_words(markdown, {}, stranger="another player")
    markdown = text.with_dates(people.in_words(markdown, parts))
    if known is not None:
        ids = {name: key for name, key in event.ids.items() if key in known}
        event = msgspec.structs.replace(event, secret={}, ids=ids)
    elif event.secret:
        facts = ", ".join(f"{name} {value}" for name, value in event.secret.items())
        markdown += "\n" + small(f"For the GM: {plain(facts)}")
    return Entry(
        at=datetime.fromtimestamp(moment.record.at, UTC),
        round=moment.round,
        user=moment.record.user_id,
        undone=moment.undone,
        text=unmarked(markdown),
        markdown=markdown,
        event=msgspec.to_builtins(event),
    )
