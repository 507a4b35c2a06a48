"""Format 3: typed records and passages, one table of deadlines, and boards among the other kept messages.

Formats 1 and 2 held some facts only in their wording, so this reads the English of those releases. It works on plain
JSON and imports nothing from the bot, whose code will go on changing.
"""

import logging
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op
from msgspec import DecodeError, json

revision = "0005"
down_revision = "0004"

Json = dict[str, Any]
log = logging.getLogger("bot.migrations")

# As a deadline, this is long past.
AT_ONCE = 1
TABLES = ("campaigns", "characters", "fights", "called_rolls", "records", "posts")
OVER = "### That fight is over"
TONES = {0x2E8B57: "enemy down", 0xC0392B: "player down", 0xD9A927: "ending"}

FOLLOWED = re.compile(r"(.*), and what followed in round (\d+)", re.DOTALL)
PREPARATION = re.compile(r"preparation \((.*)\)", re.DOTALL)
ORDER = "the order for "
RENAMED = "now called "
CUE = re.compile(r"(?:^|until )“(.+)”(?:, then |$)")
CREDIT = re.compile(r"^-# Written by (.+?)(?:, and corrected)?$", re.MULTILINE)
USERNAME = re.compile(r"[a-z0-9_.]{2,32}")
RESULT = re.compile(r"\*\*((?:\\.|[^*\\:\n])+):")
WHICH_GM = re.compile(r" · GM <@\d+>")


def upgrade() -> None:
    add_columns()
    store = Store(op.get_bind())
    # A message that was sent again has a row for each time, and from now on has one.
    latest = sa.select(sa.func.max(store.sent.c.id)).group_by(store.sent.c.channel_id, store.sent.c.mark)
    store.connection.execute(store.sent.delete().where(store.sent.c.id.not_in(latest)))
    op.drop_index("ix_sent_mark", "sent")
    op.create_index("ix_sent_mark", "sent", ["channel_id", "mark"], unique=True)
    for campaign in store.connection.scalars(sa.select(store.tables["campaigns"].c.id)).all():
        Campaign(store, campaign).convert()
    for name in TABLES:
        store.connection.execute(store.tables[name].update().where(store.tables[name].c.format < 3).values(format=3))
    drop_columns()


def add_columns() -> None:
    op.create_table(
        "deadlines",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("home_id", sa.BigInteger, nullable=False),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("slip", sa.BigInteger, nullable=False),
    )
    for name, column in (("due", "due_at"), ("campaign", "campaign_id"), ("guild", "guild_id")):
        op.create_index(f"ix_deadlines_{name}", "deadlines", [column])
    op.add_column("records", sa.Column("kind", sa.Text, nullable=False, server_default="command"))
    op.add_column("records", sa.Column("actor", sa.Text))
    op.add_column("records", sa.Column("privacy", sa.Text, nullable=False, server_default="public"))
    op.add_column("records", sa.Column("cues", sa.Text, nullable=False, server_default="[]"))
    op.add_column("records", sa.Column("played_round", sa.Integer))
    op.add_column("posts", sa.Column("mark", sa.Text, nullable=False, server_default=""))
    op.add_column("sent", sa.Column("picture", sa.Text, nullable=False, server_default=""))
    op.add_column("sent", sa.Column("pinned", sa.Boolean, nullable=False, server_default=sa.false()))


def drop_columns() -> None:
    boards = ("board_id", "board_pinned", "board_wanted", "board_shown")
    for table, more in (("fights", boards), ("called_rolls", ())):
        op.drop_index(f"ix_{table}_due", table)
        with op.batch_alter_table(table) as batch:
            for column in ("due_at", "slip", *more):
                batch.drop_column(column)


class Store:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection, metadata = connection, sa.MetaData()
        metadata.reflect(connection, only=[*TABLES, "sent", "deadlines"])
        self.tables, self.sent = metadata.tables, metadata.tables["sent"]

    def rows(self, name: str, *, newest_first: bool = False, **where: Any) -> Iterator[Any]:
        """A table's rows in the order of their ids, a few at a time."""
        table = self.tables[name]
        order = table.c.id.desc() if newest_first else table.c.id
        ids = self.connection.scalars(sa.select(table.c.id).filter_by(**where).order_by(order)).all()
        for start in range(0, len(ids), 20):
            some = sa.select(table).where(table.c.id.in_(ids[start : start + 20]))
            yield from self.connection.execute(some.order_by(order)).all()

    def update(self, name: str, row: object, **values: Any) -> None:
        self.connection.execute(self.tables[name].update().filter_by(id=row), values)

    def insert(self, name: str, **values: Any) -> None:
        self.connection.execute(self.tables[name].insert(), values)


def encode(value: object) -> str:
    return json.encode(value).decode()


@contextmanager
def unless_damaged(what: str, key: object) -> Iterator[None]:
    """Leave a damaged row as it is. It could not be read before either, and must not keep the rest from opening."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, DecodeError, zlib.error) as error:
        log.warning("The %s %s is damaged, and was not converted: %s", what, key, type(error).__name__)


def read_state(fight: Any) -> Json:
    with unless_damaged("state of fight", fight.id):
        pieces(state := json.decode(fight.state, type=Json))
        return state
    return {}


def read(stored: str) -> Json:
    """A damaged row reads as empty, and is left as it is."""
    try:
        return json.decode(stored, type=Json)
    except DecodeError:
        return {}


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text).replace("\u200b", "")


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from strings(inner)


def combatants(value: Any) -> Iterator[Json]:
    """Every combatant anywhere in some JSON."""
    if isinstance(value, dict) and isinstance(value.get("sheet"), dict):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from combatants(inner)


def pieces(state: Json) -> Json:
    """A fight's state, cut up as undo's patches need it."""
    fight, memory = dict(state["fight"]), dict(state.get("memory", {}))
    seats, asks, parts = fight.pop("combatants", []), fight.pop("asks", []), memory.pop("parts", {})
    return {
        **{name: value for name, value in state.items() if name not in ("fight", "memory", "drift")},
        **{f"fight.{name}": value for name, value in fight.items()},
        "fight.combatants": [seat["sheet"]["id"] for seat in seats],
        **{f"fight.combatants.{seat['sheet']['id']}": seat for seat in seats},
        **{f"fight.asks.{ask['key']}": ask for ask in asks},
        **{f"memory.{name}": value for name, value in memory.items()},
        **{f"memory.parts.{who}": part for who, part in parts.items()},
    }


def between(start: Json, end: Json) -> Json:
    put = {name: value for name, value in end.items() if name not in start or start[name] != value}
    return {"put": put, "drop": [name for name in start if name not in end]}


def applied(start: Json, patch: Json | None) -> Json:
    patch = patch or {}
    return {name: value for name, value in (start | patch.get("put", {})).items() if name not in patch.get("drop", ())}


class Campaign:
    """Converts one campaign. Its records go first, since they say who wrote what."""

    def __init__(self, store: Store, campaign: str) -> None:
        self.store, self.id = store, campaign
        self.staff = read(next(store.rows("campaigns", id=campaign)).staff)
        self.cast = [read(row.body).get("sheet", {}) for row in store.rows("characters", campaign_id=campaign)]
        self.fights = {row.id: row for row in store.rows("fights", campaign_id=campaign)}
        self.states = {key: read_state(row) for key, row in self.fights.items()}
        # The rest is learnt from the records. A character goes by its fight's id and its name.
        self.players: dict[str, int | None] = {}
        self.orders: defaultdict[tuple[str | None, str], list[tuple[int, int | None]]] = defaultdict(list)
        self.cues: defaultdict[int, set[str]] = defaultdict(set)
        self.renamed: dict[str, str] = {}
        # Each fight's latest quotations, the newest first.
        self.quotations: defaultdict[str | None, deque[Json]] = defaultdict(lambda: deque(maxlen=500))
        # By a speech's key, or by the channel and time of an enrolment.
        self.personal: dict[object, list[int]] = {}
        self.last_record: dict[str, int] = {}

    def convert(self) -> None:
        for record in self.store.rows("records", campaign_id=self.id):
            with unless_damaged("record", record.id):
                for event in json.decode(record.events) if RENAMED in record.events else ():
                    if event["event"] == "Amended" and "".join(event["changes"]).startswith(RENAMED):
                        self.renamed[event["who"]] = event["changes"][0].removeprefix(RENAMED)
        for record in self.store.rows("records", campaign_id=self.id):
            if prepared := PREPARATION.fullmatch(record.label):
                self.store.update("records", record.id, label=prepared[1], privacy="preparation")
            with unless_damaged("record", record.id):
                self.convert_record(record)
        self.convert_undo()
        waiting_boards = self.convert_posts()
        for fight in self.fights.values():
            is_stale = fight.id in waiting_boards or (fight.board_id and fight.board_wanted != fight.board_shown)
            if fight.live:
                self.add_deadline("fight", fight, AT_ONCE if is_stale else fight.due_at)
            with unless_damaged("fight", fight.id):
                self.convert_fight(fight, waiting_boards.get(fight.id))
        for record, cues in self.cues.items():
            self.store.update("records", record, cues=encode(sorted(cues)))
        for call in self.store.rows("called_rolls", campaign_id=self.id):
            self.convert_call(call)
        with unless_damaged("campaign", self.id):
            self.convert_staff()

    # Records

    def sheets_by_name(self, fight: str | None) -> dict[str, Json]:
        seats = sorted(combatants(self.states.get(fight or "", {}).get("fight")), key=lambda c: not c.get("removed"))
        found = {sheet["name"]: sheet for sheet in (*self.cast, *(seat["sheet"] for seat in seats)) if sheet}
        for was, now in reversed(self.renamed.items()):
            if now in found:
                found.setdefault(was, found[now])
        return found

    def convert_record(self, record: Any) -> None:
        events, sheets = json.decode(record.events), self.sheets_by_name(record.fight_id)
        described = self.describe(record, events, sheets)
        if described["kind"] == "order":
            self.orders[record.fight_id, described["label"].removeprefix(ORDER)].append((record.id, record.user_id))
        passages = []
        for event, told in zip(events, json.decode(record.told), strict=True):
            self.follow(record, event)
            self.sign(record, event, told, sheets, is_turn=described["played_round"] is not None)
            public = [value for name, value in event.items() if name not in ("event", "secret", "text")]
            if ids := {name: sheets[name]["id"] for name in strings(public) if name in sheets}:
                event["ids"] = ids
            passages.append(self.passage(event, WHICH_GM.sub("", told)))
            if "words" in passages[-1]:
                self.quotations[record.fight_id].appendleft(passages[-1])
        self.last_record[record.fight_id] = record.id
        self.store.update("records", record.id, events=encode(events), told=encode(passages), **described)

    def describe(self, record: Any, events: list[Json], sheets: dict[str, Json]) -> Json:
        followed = FOLLOWED.fullmatch(record.label)
        label, tags = followed[1] if followed else record.label, {event["event"] for event in events}
        named = max((name for name in sheets if label.endswith(f" {name}")), key=len, default=None)
        privacy = "public"
        if prepared := PREPARATION.fullmatch(label):
            label, privacy = prepared[1], "preparation"
        elif named and sheets[named].get("player") is None and record.undo:
            with unless_damaged("undo data of record", record.id):
                privacy = "public" if json.decode(zlib.decompress(record.undo)).get("own_events") else "private"
        is_back = label.startswith("/away") and {"event": "CameBack", "player": record.user_id} in events
        kinds = {
            "automatic": record.user_id is None,
            "undo": tags & {"Undone", "Rewound", "PreparationUndone"},
            "return": is_back or label == "a player's return",
            "order": label.startswith(ORDER),
        }
        return {
            "label": label,
            "kind": next((kind for kind, fits in kinds.items() if fits), "command"),
            "actor": sheets[named]["id"] if named else None,
            "privacy": privacy,
            "played_round": int(followed[2]) if followed else None,
        }

    def follow(self, record: Any, event: Json) -> None:
        """Keep track of who plays whom, of orders that are taken back, and of cues."""
        tag, fight = event["event"], record.fight_id
        for named in (event, *event.get("arrivals", ())) if record.struck_from != 0 or tag == "Enrolled" else ():
            if "who" in named and "player" in named:
                self.players[named["who"]] = named["player"]
        if tag == "Undone":
            followed = FOLLOWED.fullmatch(event["label"])
            del self.orders[fight, (followed[1] if followed else event["label"]).removeprefix(ORDER)][-1:]
        elif tag == "Amended" and "".join(event["changes"]).startswith(RENAMED):
            was, now = event["who"], event["changes"][0].removeprefix(RENAMED)
            self.orders[fight, now], self.players[now] = self.orders[fight, was], self.players.get(was)
        elif tag == "Enrolled":
            self.personal[record.channel_id, record.at] = [event["player"]]
        elif tag in ("SaidInCharacter", "NotePassed"):
            self.personal[record.key] = [event[name] for name in ("author", "to") if name in event]
        phrases = [value for name, value in (event | event.get("secret", {})).items() if name not in ("text", "words")]
        for cue in (cue for phrase in phrases if isinstance(phrase, str) for cue in CUE.findall(phrase)):
            self.note_cue(fight, event.get("who") or "", cue)

    def note_cue(self, fight: str | None, name: str, cue: str) -> None:
        """A cue belongs to the latest order that had been given for its character when it was first seen."""
        orders = self.orders[fight, name]
        if orders and not any(cue in self.cues.get(record, ()) for record, _ in orders):
            self.cues[orders[-1][0]].add(cue)

    def writer_for(self, fight: str | None, name: str, player: int | None) -> int | None:
        """Who wrote the words of an order: whoever last gave that character one, or else its player, or a GM."""
        orders = self.orders[fight, name]
        return orders[-1][1] if orders else player if player is not None else next(iter(self.staff.get("gms", [])), 0)

    def sign(self, record: Any, event: Json, told: str, sheets: dict[str, Json], *, is_turn: bool) -> None:
        """Give an event its author, and the username that it shows."""
        tag, who = event["event"], event.get("who") or ""
        if tag != "Announced" and event.get("text") and event.get("author") is None:
            waited = tag == "Declared" or (tag == "Spoke" and (is_turn or event.get("overtaken")))
            event["author"] = self.writer_for(record.fight_id, who, self.players.get(who)) if waited else record.user_id
        if tag == "Said" and (credit := CREDIT.search(told)):
            event["by"] = unescaped(credit[1])
        if tag in ("DiceRolled", "RolledInSecret") and USERNAME.fullmatch(who) and who not in sheets:
            event["by"] = who

    def passage(self, event: Json, told: str) -> Json:
        """Part what was posted for an event into its words, joke, fact and small print."""
        tag, lines = event["event"], told.split("\n")
        words = [line for line in lines if line.startswith("> ")]
        lines, small = [line for line in lines if line and not line.startswith("> ")], list[str]()
        while lines and lines[-1].startswith("-# "):
            small.insert(0, lines.pop().removeprefix("-# "))
        passage: Json = {"fact": "\n".join(lines), "detail": "\n".join(small)}
        results = RESULT.finditer(lines[0] if lines else "")
        if result := next((found for found in results if unescaped(found[1]) in event.get("ids", ())), None):
            joke, fact = passage["fact"][: result.start()], passage["fact"][result.start() :]
            passage |= {"joke": joke.rstrip(), "fact": fact, "about": unescaped(result[1])}
        if words:
            passage |= {"words": "\n".join(words), "author": event.get("author"), "link": event.get("link")}
            # The first format had the speaker's name within the quotation.
            if tag in ("Spoke", "SaidInCharacter") and not RESULT.match(words[0], 2):
                passage["speaker"] = event["who"]
        return {name: value for name, value in passage.items() if value}

    def sign_orders(self, fight: str | None, value: Any) -> None:
        """Give an author to the words of every order in some JSON. The first format kept none."""
        for seat in combatants(value):
            for name, order in seat.items():
                if isinstance(order, dict) and order.get("text") and "author" not in order:
                    author = self.writer_for(fight, seat["sheet"]["name"], seat["sheet"].get("player"))
                    fields = list(order.items())
                    # In the place where the bot writes it, so that storing the fight again changes nothing.
                    fields.insert(list(order).index("text") + 1, ("author", author))
                    seat[name] = dict(fields)

    # Undo

    def convert_undo(self) -> None:
        """Turn the first format's whole copies of a fight into patches, by following each channel's steps back."""
        reached: dict[int, Json | None] = {}
        for key, fight in self.fights.items():
            if fight.latest_in is not None and "fight" in (state := self.states[key]):
                self.sign_orders(key, state)
                reached[fight.latest_in] = applied(pieces(state), state.get("drift"))
        for record in self.store.rows("records", campaign_id=self.id, newest_first=True):
            if record.undo is None:
                continue
            # Each step rests on the one after it, so a damaged one ends its channel's undo.
            after, reached[record.channel_id] = reached.get(record.channel_id, {}), None
            if after is not None:
                with unless_damaged("undo data of record", record.id):
                    reached[record.channel_id] = self.convert_step(record, after)
            if reached[record.channel_id] is None:
                self.store.update("records", record.id, undo=None)

    def convert_step(self, record: Any, after: Json) -> Json:
        """`after` is the fight as this step left it. Returns it as the step before left it."""
        undo = json.decode(zlib.decompress(record.undo))
        whole = [json.decode(change[2]) for change in undo.get("changes", []) if change[0] == "fight" and change[2]]
        self.sign_orders(record.fight_id, [undo, whole])
        undo["changes"] = [change for change in undo.get("changes", []) if change[0] != "fight"]
        if whole:
            undo["patch"] = between(after, pieces(whole[0]))
        before = applied(after, undo.get("patch"))
        last = {name: value for name, value in before.items() if name.startswith("fight.")}
        for events, round_, actor, fight, *lore in undo.pop("checkpoints", []):
            then, ordered = pieces({"fight": fight}), any(sheet.get("id") == actor for sheet in self.cast)
            undo.setdefault("turns", []).append([events, round_, actor, ordered, between(last, then), *lore[:1]])
            last = then
        if "presence" in undo:
            undo["notes"] = {"presence": undo.pop("presence")}
        self.store.update("records", record.id, undo=zlib.compress(json.encode(undo), 1))
        return applied(before, undo.get("drift"))

    # Messages

    def note_board(self, channel: int, message: int, *, pinned: bool) -> str:
        """Give a board's message a mark, and return that."""
        mark, sent = f"b{message:x}", self.store.sent
        self.store.connection.execute(sent.delete().where(sent.c.channel_id == channel, sent.c.message_id == message))
        self.store.insert("sent", campaign_id=self.id, channel_id=channel, message_id=message, mark=mark, pinned=pinned)
        return mark

    def convert_posts(self) -> dict[str, str]:
        """Returns the mark of each board that has yet to be sent, by its fight."""
        boards: dict[str, str] = {}
        channels: set[int] = set()
        for row in list(self.store.rows("posts", campaign_id=self.id)):
            post = read(row.body)
            if key := post.pop("board_of", None):
                fight = self.fights[key]
                if fight.board_id or fight.channel_id != row.channel_id or key in boards:
                    self.store.connection.execute(self.store.tables["posts"].delete().filter_by(id=row.id))
                    continue
                # It keeps the board's place. The fight is then woken, and edits it.
                boards[key], post["text"], post["pinned"] = (
                    post["mark"],
                    "### The register" if fight.live else OVER,
                    fight.live,
                )
            elif message := post.pop("old_board", None):
                post["replaces"] = self.note_board(row.channel_id, message, pinned=True)
            elif row.format == 1 and row.channel_id not in channels and not post.get("rows"):
                # It may have been sent already, with this line added. With the line, it is recognised.
                post["text"] += f"\n-# ref {post['mark']}"
            channels.add(row.channel_id)
            mark = post.get("replaces") or post.get("mark", "")
            whose = self.personal.get(mark[3:-1] if mark.startswith("say") else (row.channel_id, row.at))
            if whose and (mark.startswith("say") or not (post.get("rows") or post.get("replaces"))):
                post |= {"personal_to": whose} if post.get("text") or post.get("cards") else {}
            self.store.update("posts", row.id, mark=mark, body=encode(post) if post else row.body)
        return boards

    def quotation_with(self, fight: str, words: str, speaker: str) -> Json | None:
        """The latest passage that these words are a part of, or that they link to. One by this speaker comes first."""
        found = [
            one
            for one in self.quotations[fight]
            if words in one["words"] or (one.get("link") and words.endswith(one["link"]))
        ]
        return min(found, key=lambda one: one.get("speaker", "") != speaker, default=None)

    def passages_in(self, fight: str, text: str, speaker: str = "", portrait: str = "") -> list[Json]:
        """Some text that was laid out for the channel, as passages that are laid out much the same."""
        found: list[Json] = []
        for paragraph in filter(None, text.split("\n\n")):
            for is_quotation, run in groupby(paragraph.split("\n"), lambda line: line.startswith("> ")):
                lines = list(run)
                if is_quotation:
                    # Words whose author is not known could never be erased, so they are left out.
                    if source := self.quotation_with(fight, words := "\n".join(lines), speaker):
                        quoted = {"words": words, "author": source.get("author"), "leads": True}
                        found.append(quoted | {"speaker": speaker, "portrait": portrait})
                    continue
                if found and "words" in found[-1] and CREDIT.fullmatch(lines[0]):
                    found[-1]["detail"] = lines.pop(0).removeprefix("-# ")
                found.append({"fact": "\n".join(lines), "leads": True})
            for last in found[-1:]:
                last["leads"] = False
        return found

    def prompt_of(self, fight: str, call: Json) -> Json:
        prompt = {name: value for name, value in call.items() if name not in ("mark", "cards", "shown", "so_far")}
        prompt["key"], prompt["results"], prompt["so_far"] = call["mark"], [], []
        for card in call.get("cards", []):
            passages = self.passages_in(fight, card["text"], card.get("speaker", ""), card.get("portrait", ""))
            prompt["results"].append({"tone": TONES.get(card["colour"], "usual"), "passages": passages})
        for entry in call.get("so_far", []):
            passages = self.passages_in(fight, entry.get("text", ""), entry.get("speaker", "")) or [{}]
            passages[-1] |= {name: entry[name] for name in ("compact", "leads", "slight") if name in entry}
            passages[-1] |= {"joke": entry["remark"]} if "remark" in entry else {}
            prompt["so_far"] += passages
        return prompt

    def convert_fight(self, fight: Any, waiting_board: str | None) -> None:
        state, office, channel = self.states[fight.id], read(fight.office), fight.channel_id
        self.sign_orders(fight.id, state)
        for seat in combatants(state.get("fight")):
            for order in (order for order in seat.values() if isinstance(order, dict)):
                if cue := order.get("options", {}).get("words"):
                    self.note_cue(fight.id, seat["sheet"]["name"], cue)
        call, nudges = office.pop("call", None), {one["mark"]: one["asks"] for one in office.pop("nudges", [])}
        shown = {mark: [channel, mark] for mark in [*nudges, *([call["mark"]] if call else [])]}
        if fight.board_id:
            shown["board"] = [channel, self.note_board(channel, fight.board_id, pinned=fight.board_pinned)]
        elif waiting_board:
            shown["board"] = [channel, waiting_board]
        if office:
            office = {name: value for name, value in office.items() if name not in ("board", "board_posted")}
            office |= {"shown": shown, "nudges": nudges, "prompt": call and self.prompt_of(fight.id, call)}
        stored = {
            "state": encode(state) if state else fight.state,
            "office": encode(office) if office else fight.office,
        }
        self.store.update("fights", fight.id, **stored)
        if not fight.live and fight.board_id and fight.board_pinned and fight.board_wanted != fight.board_shown:
            # The edit that would have unpinned it was still to be made.
            mark, place = shown["board"][1], {"campaign_id": self.id, "guild_id": fight.guild_id, "channel_id": channel}
            body = encode({"text": OVER, "mark": f"u{fight.id}", "replaces": mark})
            self.store.insert("posts", **place, at=AT_ONCE, format=3, mark=mark, body=body)

    def convert_call(self, call: Any) -> None:
        if body := read(call.body):
            body.pop("shown", None)
            marks = {"call": call.id, "reminder": body.pop("reminder", ""), "outcome": body.pop("outcome", "")}
            body["messages"] = {key: [call.channel_id, mark] for key, mark in marks.items() if mark}
            self.store.update("called_rolls", call.id, body=encode(body))
        if call.open or call.due_at:
            self.add_deadline("called rolls", call, call.due_at)

    def add_deadline(self, kind: str, row: Any, due_at: int | None) -> None:
        place = {name: getattr(row, name) for name in ("campaign_id", "guild_id", "channel_id", "home_id", "slip")}
        self.store.insert("deadlines", owner=row.id, kind=kind, due_at=due_at, **place)

    def convert_staff(self) -> None:
        if not (staff := self.staff):
            return
        if asked := staff.pop("approval_posts", None):
            staff["approval_requests"] = {key: [one["channel"], one["mark"]] for key, one in asked.items()}
            staff["approval_players"] = {key: one.get("by") for key, one in asked.items()}
        # The first format noted neither the fights that had ended nor their NPCs.
        over = [key for key, fight in self.fights.items() if fight.latest_in is not None and not fight.live]
        if over and not staff.get("finished"):
            staff["finished"] = sorted(over, key=lambda key: self.last_record.get(key, 0))
        sheets = [seat["sheet"] for key in over for seat in combatants(self.states[key].get("fight"))]
        known = staff.get("earlier_npcs", [])
        if more := [sheet["name"] for sheet in sheets if sheet.get("player") is None and sheet["name"] not in known]:
            staff["earlier_npcs"] = [*dict.fromkeys(more), *known][-100:]
        self.store.update("campaigns", self.id, staff=encode(staff))
