"""Making a reply's files small enough for Discord."""

import asyncio
import io
import zipfile
from pathlib import PurePath

from bot.voice.messages import Reply
from rules.refusal import Refused

# Every server takes 10 MiB, for the whole request.
LARGEST_PLAIN = 10_000_000
TOO_LARGE = (
    "That file is larger than Discord allows here, even zipped. Choose a smaller format if there is one, "
    "or ask whoever hosts me for a copy."
)


async def fit(reply: Reply, limit: int) -> None:
    """Zip the files that are too large, or refuse if they still pass this server's `limit`."""
    for name, data in list(reply.files.items()):
        if len(data) > min(limit, LARGEST_PLAIN):
            del reply.files[name]
            reply.files[f"{PurePath(name).stem}.zip"] = await asyncio.to_thread(_zipped, name, data)
            reply.text += "\nIt was too large for Discord as it was, so unzip it first."
    if any(len(data) > limit for data in reply.files.values()):
        raise Refused(TOO_LARGE)


def _zipped(name: str, data: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return packed.getvalue()
