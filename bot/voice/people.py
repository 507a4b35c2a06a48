"""Members, named in words. A mention that does not ping can show as a raw number."""

import re
from collections.abc import Collection, Iterable, Mapping

from bot.voice.markup import plain
from rules.state import Sheet

_MENTION = re.compile(r"(^|^-# |^- |[.!?] )?<@(\d+)>", re.MULTILINE)
_WHICH_GM = re.compile(r" · GM <@\d+>")


def parts_played(sheets: Iterable[Sheet], gms: Collection[int]) -> dict[int, str]:
    """The bot keeps no members' names, so each goes by her part in the game."""
    parts = {sheet.player: f"{sheet.name}’s player" for sheet in reversed(list(sheets)) if sheet.player}
    return dict.fromkeys(gms, "the GM" if len(gms) == 1 else "a GM") | parts


def in_words(text: str, parts: Mapping[int, str], pinged: Collection[int] = ()) -> str:
    """The text with no mention but those of the `pinged`."""

    def name(found: re.Match[str]) -> str:
        if (user := int(found[2])) in pinged:
            return found[0]
        part = plain(parts.get(user, "a player"))
        opens_sentence = found[1] is not None and part in ("the GM", "a GM", "a player")
        return (found[1] or "") + (part[0].upper() + part[1:] if opens_sentence else part)

    return _MENTION.sub(name, _WHICH_GM.sub("", text))
