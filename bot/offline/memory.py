"""Saves the offline Discord's people, channels, messages and time beside the database, for the next run.

The file's first line holds everything. While a table runs, each change adds a line, so a kill loses nothing earlier.
"""

import contextlib
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from simcord.backend import models
from sqlalchemy import make_url

from bot.offline.backend import Change
from bot.offline.world import Place, World

log = logging.getLogger(__name__)


class Memory(msgspec.Struct, omit_defaults=True):
    """One line of the file. After the first, `messages` and `files` hold only what is new or changed."""

    now: float
    people: list[str]
    members: list[tuple[str, str]]
    places: list[Place]
    messages: list[models.Message]
    files: dict[str, bytes]
    deleted: list[int] = []


def memory_path(database_url: str) -> Path | None:
    """The file that goes with a SQLite database. Other databases have none."""
    url = make_url(database_url)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        return None
    return Path(f"{url.database}.discord.json")


def load(path: Path) -> Memory | None:
    """Merge the file's lines into one. None if it is missing or damaged; the game then goes on in empty channels."""
    latest = None
    messages: dict[int, models.Message] = {}
    files: dict[str, bytes] = {}
    # A kill may have cut the last line short, but the lines before it are still good.
    with contextlib.suppress(OSError, msgspec.DecodeError), path.open("rb") as file:
        for line in file:
            latest = msgspec.json.decode(line, type=Memory)
            messages |= {message.id: message for message in latest.messages}
            files |= latest.files
            for deleted in latest.deleted:
                messages.pop(deleted, None)
    if latest is None:
        return None
    return msgspec.structs.replace(latest, messages=list(messages.values()), files=files, deleted=[])


def _encode_line(world: World, messages: list[models.Message], deleted: Iterable[int] = ()) -> bytes:
    backend = world.backend
    memory = Memory(
        now=backend.clock.now().timestamp(),
        people=list(world.people),
        members=sorted(world.members),
        places=[place for place, channel in world.places.items() if channel.id in backend.channels],
        messages=messages,
        files={file["url"]: backend.cdn.get(file["url"]) or b"" for each in messages for file in each.attachments},
        deleted=list(deleted),
    )
    return msgspec.json.encode(memory) + b"\n"


def save(path: Path, world: World) -> None:
    """Replace the file with one line that holds everything."""
    messages = [message for channel in world.backend.messages.values() for message in channel.values()]
    draft = path.with_suffix(".tmp")
    draft.write_bytes(_encode_line(world, messages))
    draft.replace(path)


class Recorder:
    """Appends each change to the file. A public message is saved before the bot learns that it was sent."""

    def __init__(self, path: Path, world: World) -> None:
        self.path, self.world = path, world
        save(path, world)
        self._pinned = {m.id for channel in world.backend.messages.values() for m in channel.values() if m.pinned}
        world.backend.subscribers.append(self._on_event)

    def save_private(self, changes: Iterable[Change]) -> None:
        """Save the private replies among these changes. They cause no gateway event, so `_on_event` misses them."""
        if private := [change.message for change in changes if change.message.is_ephemeral]:
            held = self.world.backend.messages
            self._add(private, [each.id for each in private if each.id not in held.get(each.channel_id, {})])

    def close(self) -> None:
        self.world.backend.subscribers.remove(self._on_event)
        save(self.path, self.world)

    def _on_event(self, event: str, payload: Mapping[str, Any]) -> None:
        held = self.world.backend.messages
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE"):
            self._add([held[int(payload["channel_id"])][int(payload["id"])]])
        elif event == "MESSAGE_DELETE":
            self._add([], [int(payload["id"])])
        elif event == "CHANNEL_PINS_UPDATE":
            changed = [m for m in held[int(payload["channel_id"])].values() if m.pinned != (m.id in self._pinned)]
            self._pinned ^= {message.id for message in changed}
            self._add(changed)

    def _add(self, messages: list[models.Message], deleted: Iterable[int] = ()) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(_encode_line(self.world, messages, deleted))
        except OSError as error:
            # Raising would make the bot think that Discord had refused its request.
            log.error("Cannot write %s: %s.", self.path, error.strerror)


def restore(memory: Memory, world: World) -> None:
    """Put the saved people, channels and messages into a new world."""
    backend = world.backend
    for name in memory.people:
        world.person(name)
    for name, server in memory.members:
        world.member(name, server)
    for place in memory.places:
        world.channel(place)
    for message in memory.messages:
        if message.channel_id in backend.channels:
            backend.messages[message.channel_id][message.id] = message
            backend.channels[message.channel_id].last_message_id = message.id
    backend.cdn._blobs.update(memory.files)
