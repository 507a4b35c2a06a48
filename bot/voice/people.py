"""Turning mentions into words. A mention that does not ping can show as a raw number."""

import re
from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from bot.voice.markup import plain
from bot.voice.passage import Passage
from rules.state import Sheet

_MENTION = re.compile(r"(^|^-# |^- |[.!?] )?<@(\d+)>", re.MULTILINE)
_LOWER_CASE = ("the GM", "a GM", "a player")


def parts_played(sheets: Iterable[Sheet], gms: Collection[int]) -> dict[int, str]:
    """What to call each member, by id: the part that the member plays in the game."""
    parts = {sheet.player: f"{sheet.name}’s player" for sheet in reversed(list(sheets)) if sheet.player}
    return dict.fromkeys(gms, "the GM" if len(gms) == 1 else "a GM") | parts


def in_words(text: str, parts: Mapping[int, str], pinged: Collection[int] = (), stranger: str = "a player") -> str:
    """The text with no mention but those of the `pinged`."""

    def name(found: re.Match[str]) -> str:
        if (user := int(found[2])) in pinged:
            return found[0]
        part = plain(parts.get(user, stranger))
        opens_sentence = found[1] is not None and part in _LOWER_CASE
        return (found[1] or "") + (part[0].upper() + part[1:] if opens_sentence else part)

    return _MENTION.sub(name, text) if "<@" in text else text


def passage_in_words(passage: Passage, parts: Mapping[int, str], pinged: Collection[int]) -> Passage:
    """The same for a passage. Only its fact and its detail mention anybody."""
    return replace(passage, fact=in_words(passage.fact, parts, pinged), detail=in_words(passage.detail, parts, pinged))
