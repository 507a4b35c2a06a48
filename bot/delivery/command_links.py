"""Making the commands that the bot names tappable."""

import re
from collections.abc import Iterable

from bot.voice.markup import length

# Users' own slashes never match, since escaping puts an invisible break after them.
_NAMED = re.compile(r"(?<!\\)`/(?P<quoted>[a-z][^`\n]*)`|(?<![^\s(*])/(?P<bare>[a-z][a-z-]*(?: [a-z][a-z-]*){0,2})")


class CommandLinks:
    def __init__(self, names: Iterable[str]) -> None:
        """`names` are those of the commands that can be run, such as "gm undo"."""
        self._names = set(names)
        # Discord's id for each top-level command. Until they are known, nothing is changed.
        self.ids: dict[str, int] = {}

    def linked(self, text: str, room: int) -> str:
        """Turn the commands in a text into links, unless they would not fit in `room`."""
        changed = _NAMED.sub(self._link, text)
        return changed if length(changed) <= room else text

    def _link(self, found: re.Match[str]) -> str:
        words = (found["quoted"] or found["bare"]).split(" ")
        size = next((n for n in (3, 2, 1) if " ".join(words[:n]) in self._names), 0)
        if not size or words[0] not in self.ids:
            return found[0]
        link, rest = f"</{' '.join(words[:size])}:{self.ids[words[0]]}>", " ".join(words[size:])
        if not rest:
            return link
        return f"{link} `{rest}`" if found["quoted"] else f"{link} {rest}"
