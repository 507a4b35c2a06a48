"""Keeping messages current. A feature says what each should now read, and this sends, edits or deletes to match."""

from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace

from bot.referee.context import CommandContext
from bot.referee.documents import digest, encode
from bot.voice.messages import Post


class Shown(Struct, array_like=True):
    """A message that has been sent or queued."""

    channel: int
    mark: str
    # Of what it was last made to read.
    digest: str = ""


class KeptMessages:
    """Some messages by key. Their feature stores `shown` in its own state, and this keeps it up to date."""

    def __init__(self, ctx: CommandContext, shown: dict[str, Shown]) -> None:
        self._ctx, self._shown = ctx, shown

    def __contains__(self, key: str) -> bool:
        return key in self._shown

    def show(self, key: str, post: Post | None) -> None:
        """Make the message read as this post does. With None, or a post that says nothing, it is deleted."""
        if post is None or not post.flattened:
            if old := self._shown.pop(key, None):
                self._ctx.post(Post(replaces=old.mark), channel=old.channel)
            return
        reads = digest(encode([post.text, post.cards, post.rows, post.picture, post.pinned]))
        if (old := self._shown.get(key)) is None:
            self._ctx.post(post)
            self._shown[key] = Shown(self._ctx.request.channel, post.mark, reads)
        elif old.digest != reads:
            # An edit that only time has brought is not worth a new message, which would wake an archived thread.
            needed = post.needed and bool(self._ctx.request.user or self._ctx.scene.events)
            self._ctx.post(replace(post, mark="", replaces=old.mark, needed=needed), channel=old.channel)
            old.digest = reads

    def leave(self, key: str, post: Post | None) -> None:
        """Change a message for the last time, if it is there, and stop keeping it."""
        if key in self:
            self.show(key, post)
            self._shown.pop(key, None)

    def keep_only(self, keys: Container[str]) -> None:
        """Delete all the others."""
        for key in [key for key in self._shown if key not in keys]:
            self.show(key, None)
