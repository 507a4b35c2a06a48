"""The offline table: the real bot, its real database, and simulated people who use it."""

import contextlib
import logging
import secrets
import tempfile
import traceback
from collections.abc import Awaitable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from simcord import HttpLogEntry, InteractionResult
from sqlalchemy import URL

from bot.client import Headmistress
from bot.offline import lines, memory
from bot.offline.backend import Change
from bot.offline.bot_runner import BotRunner
from bot.offline.faults import FaultInjection
from bot.offline.glance import glance
from bot.offline.steps import BotFault, Choice, Message, ScriptError, Step, UnexpectedRefusal
from bot.offline.user_actions import AppRefusal, UserActions, form_of
from bot.offline.world import Place, World
from bot.referee.dice import RandomSource
from bot.referee.referee import own_request
from bot.referee.request import Outcome
from bot.settings import Settings
from bot.store.database import last_heartbeat, read_url

T = TypeVar("T")


class ErrorLog(logging.Handler):
    """Collects the errors that are logged, so that they can fail a step."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.entries: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.entries.append(self.format(record))


class Table(FaultInjection):
    """Runs the bot on an offline Discord, and acts as its users.

    `db` is a SQLite file, a database URL, or None for a temporary database. `settings` go to the bot.
    """

    def __init__(
        self,
        db: Path | str | None = None,
        seed: int | None = None,
        *,
        folder: Path = Path(),
        start: datetime | None = None,
        **settings: Any,
    ) -> None:
        self.random_source = RandomSource(seed)
        self.folder = folder
        self.place = Place()
        self.in_dm = False
        self._db = db
        self._start = start
        self._settings: dict[str, Any] = {
            "shard_count": 1,
            "shard_ids": None,
            "flood_limit": 0,
            "_env_file": None,
        } | settings
        self._outcomes: list[Outcome] = []
        self._forms: dict[str, InteractionResult] = {}
        self._log = ErrorLog()
        self._recorder: memory.Recorder | None = None

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            db = self._db or Path(stack.enter_context(tempfile.TemporaryDirectory())) / "table.db"
            url = read_url(db) if isinstance(db, str) else URL.create("sqlite+aiosqlite", database=str(db))
            self.database_url = url.render_as_string(hide_password=False)
            logging.getLogger().addHandler(self._log)
            stack.callback(logging.getLogger().removeHandler, self._log)
            memory_file = memory.memory_path(self.database_url) if self._db else None
            await self._prepare_runner(memory_file)
            stack.push_async_callback(self.runner.shutdown)
            if memory_file:
                self._recorder = memory.Recorder(memory_file, self.world)
                stack.callback(self._recorder.close)
            await self.runner.open(self.bot)
            stack.push_async_callback(self.runner.close)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, error_type: object, *_: object) -> None:
        await self._stack.aclose()
        if error_type is None and (faults := self.take_faults()):
            raise BotFault(faults, Step())

    async def _prepare_runner(self, memory_file: Path | None) -> None:
        heartbeat = await last_heartbeat(self.database_url)
        saved = memory.load(memory_file) if memory_file and heartbeat is not None else None
        start = self._start
        if heartbeat is not None:
            # Just after the last run, so that new messages sort after its own.
            resumed = datetime.fromtimestamp(max(heartbeat, saved.now if saved else 0) + 0.002, UTC)
            start = max(start or resumed, resumed)
        self.bot = self._new_bot(always_sync=True)
        self.runner = BotRunner(self.bot, start)
        self.world = World(self.runner)
        if heartbeat is not None:
            # A run that was killed may have used ids later than its last heartbeat.
            self.runner.backend.id_offset = secrets.randbelow(1 << 21)
        if saved:
            memory.restore(saved, self.world)
        self.world.channel(self.place)

    def _new_bot(self, *, always_sync: bool = False) -> Headmistress:
        settings = Settings(database_url=self.database_url, **self._settings)
        return Headmistress(
            settings, random_source=self.random_source, observer=self._outcomes.append, always_sync=always_sync
        )

    # Playing

    async def step(self, line: str) -> Step:
        """Play one line of a script."""
        return await self.take(lines.read_line(line))

    async def take(self, line: lines.Line | None) -> Step:
        """Play a line that has already been parsed."""
        match line:
            case None | lines.Comment():
                return Step()
            case lines.Dice(faces):
                self.random_source.script(faces)
                return Step()
            case lines.Wait(seconds):
                return await self.wait(seconds)
            case lines.Restart(down):
                return await self.restart(down)
            case lines.Go(kind, name):
                self._go(kind, name)
                return await self._finish()
            case lines.Write():
                return await self._interact(self._write(line))
        return await self._interact(self._act(line))

    async def play(self, script: str) -> Step:
        """Play every line and give the last step. A refusal raises, unless the next line is `? refused`."""
        last = Step()
        texts = [(number, text) for number, text in lines.numbered(script) if text]
        for (number, text), (_, following) in zip(texts, [*texts[1:], (0, "")], strict=False):
            try:
                line = lines.read_line(text)
                step = await self.take(line)
            except (ScriptError, BotFault) as error:
                error.add_note(f"Line {number}: {text}")
                raise
            if step.refused and following.split() != ["?", "refused"]:
                raise UnexpectedRefusal(f"Line {number}: {text}\n{step.private}")
            if not isinstance(line, lines.Dice | lines.Comment | None):
                last = step
        return last

    async def slash(self, who: str, command: str, /, **options: Any) -> Step:
        """Run a command with values that need no quoting. An attachment is a path or `(name, bytes)`."""
        return await self._interact(self._actions(who).slash(command.lstrip("/"), _hyphenated(options)))

    async def press(self, who: str, label: str, *, on: Message | None = None) -> Step:
        return await self._interact(self._actions(who).press(label, on))

    async def choose(self, who: str, *labels: str, on: Message | None = None) -> Step:
        return await self._interact(self._actions(who).choose(labels, on))

    async def submit(self, who: str, fields: Mapping[str, Any]) -> Step:
        return await self._interact(self._actions(who).submit(self._forms.get(who), fields))

    async def autocomplete(
        self, who: str, command: str, option: str, typed: str = "", /, **filled: Any
    ) -> list[Choice]:
        result = await self._actions(who).autocomplete(command.lstrip("/"), option, typed, _hyphenated(filled))
        await self.runner.rest()
        if faults := self.take_faults() + _unanswered(result):
            raise BotFault(faults, Step())
        return [Choice(choice["name"], choice["value"]) for choice in result.autocomplete_choices or []]

    async def together(self, *texts: str) -> Step:
        """Send several people's lines before the bot starts on any. `refused` means that one or more were."""
        acts = [lines.read_line(text) for text in texts]
        if not all(isinstance(act, lines.Act) for act in acts):
            raise ScriptError("Only commands, buttons, menus and forms can be sent together.")
        with self.runner.held():
            results = [await self._act(act) for act in acts if isinstance(act, lines.Act)]
        return await self._finish(*results)

    async def repeat(self) -> Step:
        """Deliver the latest interaction again, under the same id."""
        if self.runner.backend.last_interaction is None:
            raise ScriptError("There is no interaction to repeat.")
        self.runner.backend.emit("INTERACTION_CREATE", self.runner.backend.last_interaction)
        return await self._finish()

    async def wait(self, seconds: float) -> Step:
        await self.runner.wait(seconds)
        return await self._finish()

    async def restart(self, down: float = 0) -> Step:
        """Stop the bot, let `down` seconds pass, and start a new one on the same database."""
        await self.runner.close()
        self.runner.backend.advance_clock(down)
        self.runner.backend.archive_idle_threads()
        self.bot = self._new_bot()
        await self.runner.open(self.bot)
        return await self._finish()

    async def call(self, work: Awaitable[T]) -> T:
        """Await one of the bot's own coroutines, on its clock."""
        return await self.runner.call(work)

    # Looking

    @property
    def now(self) -> datetime:
        return self.runner.now()

    @property
    def requests(self) -> list[HttpLogEntry]:
        """Every request to Discord so far, each with `method`, `path` and `json`."""
        return self.runner.http_requests

    def user_id(self, who: str) -> int:
        return self.world.person(who).id

    def messages(self, who: str | None = None) -> list[Message]:
        """The bot's messages here as they now stand, oldest first: the public ones, or all that `who` can see."""
        backend = self.runner.backend
        channel_id = self._actions(who).channel.id if who else self.channel_id
        return [
            self.world.read(message)
            for message in backend.messages[channel_id].values()
            if backend.is_post(message) and message.visible_to(self.user_id(who) if who else None)
        ]

    def pins(self) -> list[Message]:
        return [message for message in self.messages() if message.pinned]

    def take_faults(self) -> list[str]:
        """The errors raised or logged since this was last asked."""
        logged, self._log.entries = self._log.entries, []
        return logged + ["".join(traceback.format_exception(error)) for error in self.runner.take_errors()]

    def take_changes(self) -> list[Change]:
        """The messages sent or edited since this was last asked."""
        changes, self.runner.backend.changes = self.runner.backend.changes, []
        if self._recorder:
            self._recorder.save_private(changes)
        return changes

    def _go(self, kind: str, name: str) -> None:
        self.in_dm = kind == "dm"
        server, channel = self.place.server, self.place.channel
        self.place = {
            "dm": self.place,
            "server": Place(name),
            "channel": Place(server, name),
            "thread": Place(server, channel, thread=name),
            "post": Place(server, channel, post=name),
        }[kind]
        self.world.channel(self.place)

    def _actions(self, who: str) -> UserActions:
        return UserActions(self.world, who, self.place, in_dm=self.in_dm, folder=self.folder)

    def _act(self, line: lines.Act) -> Awaitable[InteractionResult]:
        actions = self._actions(line.who)
        match line:
            case lines.Slash(_, command, options):
                return actions.slash(command, options)
            case lines.Press(_, label):
                return actions.press(label, None)
            case lines.Choose(_, labels):
                return actions.choose(labels, None)
            case lines.OnMessage(_, command, words):
                return actions.on_message(command, words)
            case lines.Submit(who, fields):
                return actions.submit(self._forms.get(who), fields)

    def _write(self, line: lines.Write) -> Awaitable[None]:
        if line.by_proxy:
            return self.world.post_by_proxy(self.place, line.who, line.text)
        return self._actions(line.who).write(line.text)

    async def _interact(self, act: Awaitable[InteractionResult | None]) -> Step:
        try:
            result = await act
        except AppRefusal as refusal:
            return await self._finish(refusal=Message(str(refusal), private=True, reader=refusal.who))
        return await (self._finish(result) if result else self._finish())

    async def _finish(self, *results: InteractionResult, refusal: Message | None = None) -> Step:
        """Let the bot finish its work, and gather all that happened into a step. Any fault raises `BotFault`."""
        await self.runner.rest()
        self.random_source.script(None)
        backend = self.runner.backend
        changes = self.take_changes()
        outcomes = self._outcomes.copy()
        self._outcomes.clear()
        form = None
        for result in results:
            if result.modal is not None:
                self._forms[backend.users[result._interaction.user_id].name] = result
                form = form_of(result.modal)
        step = Step(
            refused=refusal is not None or (bool(results) and any(outcome.refused for outcome in outcomes)),
            dice=[face for outcome in outcomes for face in outcome.dice],
            messages=[*map(self.world.changed, changes), *([refusal] if refusal else [])],
            form=form,
            **await self._glance(),
        )
        if faults := self.take_faults() + [fault for result in results for fault in _unanswered(result)]:
            raise BotFault(faults, step)
        return step

    async def _glance(self) -> dict[str, Any]:
        channel = self.runner.backend.get_channel(self.channel_id)
        home = channel.parent_id if channel.is_thread else None
        request = own_request(self.guild_id, channel.id, home or channel.id)
        return await self.call(self.bot.referee.query(request, glance))


def _hyphenated(options: dict[str, Any]) -> dict[str, Any]:
    return {name.rstrip("_").replace("_", "-"): value for name, value in options.items()}


def _unanswered(result: InteractionResult) -> list[str]:
    if not result.acknowledged:
        return ["The bot did not answer the interaction."]
    if result._interaction.loading and result.response is not None:
        return ["The bot deferred its answer and never gave it."]
    return []
