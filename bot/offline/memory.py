"""What Discord would remember between two runs on one database: its people, channels, messages and time."""

from pathlib import Path

import msgspec
from simcord.backend import models
from sqlalchemy import make_url

from bot.offline.world import Place, World


class Memory(msgspec.Struct):
    now: float
    people: list[str]
    members: list[tuple[str, str]]
    places: list[Place]
    messages: list[models.Message]
    files: dict[str, bytes]


def memory_path(database_url: str) -> Path | None:
    url = make_url(database_url)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        return None
    return Path(f"{url.database}.discord.json")


def load(path: Path) -> Memory | None:
    """None if the file is missing or damaged: the game is in the database, and goes on in an empty channel."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Memory)
    except (OSError, msgspec.DecodeError):
        return None


def save(path: Path, world: World) -> None:
    backend = world.backend
    messages = [message for channel in backend.messages.values() for message in channel.values()]
    memory = Memory(
        now=backend.clock.now().timestamp(),
        people=list(world.people),
        members=sorted(world.members),
        places=[place for place, channel in world.places.items() if channel.id in backend.channels],
        messages=messages,
        files={file["url"]: backend.cdn.get(file["url"]) or b"" for each in messages for file in each.attachments},
    )
    draft = path.with_suffix(".tmp")
    draft.write_bytes(msgspec.json.encode(memory))
    draft.replace(path)


def restore(memory: Memory, world: World) -> None:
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
