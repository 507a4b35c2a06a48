"""simcord's fake Discord, with the limits and errors of the real one that it lacks."""

import copy
import fnmatch
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from simcord.backend import Backend, errors
from simcord.backend.errors import BackendError
from simcord.backend.models import Channel, Message
from simcord.http import router
from simcord.types import HttpLogEntry

from bot.offline.steps import Payload

NONCE_LIFE = 300
LONGEST_NONCE = 25
MOST_PINS = 250
MOST_CHOICES = 25
LONGEST_CHOICE = 100
LONGEST_COMMAND = 8000
LARGEST_FILE = 10 * 1024 * 1024

_MESSAGES = re.compile(r"/channels/(\d+)/messages(/pins)?(/\d+)?")
_simcord_dispatch = router.dispatch


@dataclass(frozen=True)
class Change:
    """A message as it was just after being sent or edited."""

    message: Message
    edited: bool
    notifies: bool
    at: float


@dataclass(frozen=True)
class LostAnswer:
    """The next request that matches is carried out, but answered with `error`."""

    method: str
    path: str
    error: BackendError


class Discord(Backend):
    def __init__(self) -> None:
        self.next_id: int | None = None
        self.id_offset = 0
        super().__init__()
        self.bot_user.name = "Headmistress"
        self.changes: list[Change] = []
        self.lost_answers: list[LostAnswer] = []
        self.last_interaction: Mapping[str, Any] | None = None
        self._nonces: dict[tuple[int, str], tuple[float, Any]] = {}
        self._pinning = False

    def snowflake(self) -> int:
        """A new id, or `next_id` if a caller has just chosen one."""
        chosen, self.next_id = self.next_id, None
        return chosen or super().snowflake() + self.id_offset

    def emit(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            self.last_interaction = payload
        super().emit(event, payload)
        # Nothing reads the transcript, and a long game would fill memory with it.
        self.transcript.clear()

    def commit_message(self, message: Message, *, broadcast: bool = True) -> Message:
        message = super().commit_message(message, broadcast=broadcast)
        if self.is_post(message):
            self._record_change(message, edited=False, notifies=True)
        return message

    def edit_message(self, channel_id: int, message_id: int, fields: dict[str, Any]) -> Message:
        # Finishing a deferred reply is an edit to Discord, but a new message to its reader.
        edited = self.is_post(self.get_message(channel_id, message_id))
        message = super().edit_message(channel_id, message_id, fields)
        if self.is_post(message):
            self._record_change(message, edited=edited, notifies=False)
        return message

    def delete_message(self, channel_id: int, message_id: int) -> None:
        super().delete_message(channel_id, message_id)
        # Discord still delivers a form that was opened from it: github.com/discord/discord-api-docs/issues/4529.
        for interaction in self.interactions.values():
            if interaction.modal is not None and interaction.source_message_id == message_id:
                interaction.source_message_id = None

    def is_post(self, message: Message) -> bool:
        """Whether the bot wrote this message. Notices such as "pinned a message" and "thinking…" do not count."""
        thinking = message.flags & 1 << 7
        return message.author_id == self.bot_user.id and message.type in (0, 19, 20, 23) and not thinking

    def _record_change(self, message: Message, *, edited: bool, notifies: bool) -> None:
        self.changes.append(Change(copy.copy(message), edited, notifies, self.clock.now().timestamp()))

    def require_permissions(self, guild_id: int | None, user_id: int, channel_id: int | None, *names: str) -> None:
        super().require_permissions(guild_id, user_id, channel_id, *(["pin_messages"] if self._pinning else names))

    def set_archived(self, thread: Channel, archived: bool, *, locked: bool = False) -> None:
        state = {"archived": archived, "locked": locked, "archive_timestamp": self.now_iso()}
        self.edit_channel(thread.id, {}, thread_metadata=state)

    def archive_idle_threads(self) -> None:
        for thread in list(self.channels.values()):
            state = thread.thread_metadata
            if state is None or state.archived:
                continue
            latest = next(reversed(self.messages[thread.id].values()), None)
            active = max(
                datetime.fromisoformat(at) for at in (state.archive_timestamp, latest and latest.timestamp) if at
            )
            if self.clock.now() - active >= timedelta(minutes=state.auto_archive_duration):
                self.set_archived(thread, True, locked=state.locked)

    def answer(self, method: str, path: str, request: dict[str, Any]) -> Any:
        """Answer one HTTP request of the bot's."""
        body = request.get("json")
        route = _MESSAGES.fullmatch(path) if method != "GET" else None
        channel = self.channels.get(int(route[1])) if route else None
        pinning = bool(route and route[2])
        nonce = (channel.id, str(body["nonce"])) if channel and body and body.get("enforce_nonce") else None
        logged = len(self.http_requests)
        try:
            _check_sizes(method, path, body, request.get("files") or [])
            if channel is not None:
                self._check_channel(channel, method, pinning, request)
            if nonce in self._nonces and self.clock.elapsed - self._nonces[nonce][0] < NONCE_LIFE:
                return self._nonces[nonce][1]
            self._pinning = pinning
            answer = _simcord_dispatch(self, method, path, **request)
        finally:
            self._pinning = False
            if len(self.http_requests) == logged:
                self.http_requests.append(HttpLogEntry(method, path, {}, copy.deepcopy(body), None))
        if nonce:
            self._nonces[nonce] = self.clock.elapsed, answer
        if channel and method == "POST" and channel.thread_metadata and channel.thread_metadata.archived:
            self.set_archived(channel, False)
        for lost in self.lost_answers:
            if lost.method in (method, "*") and fnmatch.fnmatch(path, lost.path):
                self.lost_answers.remove(lost)
                raise lost.error
        return answer

    def _check_channel(self, channel: Channel, method: str, pinning: bool, request: dict[str, Any]) -> None:
        if thread := channel.thread_metadata:
            if method == "POST" and thread.locked:
                raise BackendError(403, 160005, "Thread is locked")
            if method != "POST" and thread.archived:
                raise BackendError(400, 50083, "Thread is archived")
        if pinning and method == "PUT" and sum(each.pinned for each in self.messages[channel.id].values()) >= MOST_PINS:
            raise BackendError(400, 30003, "Maximum number of pins reached")
        wanted = {"attach_files": request.get("files"), "embed_links": (request.get("json") or {}).get("embeds")}
        needed = [permission for permission, used in wanted.items() if used]
        self.require_permissions(channel.guild_id, self.bot_user.id, channel.id, *needed)


def _check_sizes(method: str, path: str, body: Any, files: list[Any]) -> None:
    for file in files:
        size = file.fp.seek(0, 2)
        file.reset()
        if size > LARGEST_FILE:
            raise BackendError(413, 40005, "Request entity too large")
    if method == "PUT" and path.endswith("/commands"):
        for command in body:
            if _characters(command) > LONGEST_COMMAND:
                raise errors.invalid_form_body(f"/{command['name']} exceeds {LONGEST_COMMAND} characters")
    elif isinstance(body, dict):
        if len(str(body.get("nonce", ""))) > LONGEST_NONCE:
            raise errors.invalid_form_body(f"nonce: at most {LONGEST_NONCE} characters")
        choices = (body.get("data") or {}).get("choices", [])
        if len(choices) > MOST_CHOICES or not all(
            0 < len(choice["name"]) <= LONGEST_CHOICE and len(str(choice["value"])) <= LONGEST_CHOICE
            for choice in choices
        ):
            raise errors.invalid_form_body(f"choices: at most {MOST_CHOICES}, of up to {LONGEST_CHOICE} characters")


def _characters(node: Payload) -> int:
    """The characters of a command's definition that count towards Discord's limit."""
    own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(_characters(child) for key in ("options", "choices") for child in node.get(key) or [])


def _dispatch(backend: Backend, method: str, path: str, **request: Any) -> Any:
    if isinstance(backend, Discord):
        return backend.answer(method, path, request)
    return _simcord_dispatch(backend, method, path, **request)


# Both of simcord's transports look this function up on every request, and it offers no other hook.
router.dispatch = _dispatch
