"""Where simcord's page draws a message differently from Discord. It has no hooks, so its version is pinned."""

import re
from typing import Any

from simcord.backend.models import Message
from simcord.preview import _markdown, _messages, _snapshot

_plain_quotes = _markdown._discord_multiline_quotes
_plain_message = _messages._message_projection


def _end_blocks(text: str) -> str:
    """On Discord a quote or a list ends with its line; simcord lets it swallow the lines that follow."""
    text = re.sub(r"^(> .*\n)(?=[^>\n])", r"\1\n", _plain_quotes(text), flags=re.MULTILINE)
    return re.sub(r"^((?:-|\d+\.) .*\n)(?!(?:-|\d+\.) |[ \n])", r"\1\n", text, flags=re.MULTILINE)


def _with_portraits(preview: Any, page: Any, message: Message, **options: Any) -> dict[str, Any]:
    """An attachment that is an embed's icon or thumbnail is shown there, and not again beneath."""
    drawn = _plain_message(preview, page, message, **options)
    files = {f"attachment://{file['filename']}": file for file in drawn["attachments"]}
    used = set()
    for embed, shown in zip(message.embeds, drawn["embeds"], strict=True):
        icon = embed.get("author", {}).get("icon_url")
        if icon in files:
            shown["author"] |= {"icon_asset_id": files[icon]["asset_id"], "icon_available": files[icon]["available"]}
        used |= {icon, embed.get("thumbnail", {}).get("url")}
    drawn["attachments"] = [file for url, file in files.items() if url not in used]
    return drawn


def apply() -> None:
    _markdown._discord_multiline_quotes = _end_blocks
    _markdown._FIELD_POLICIES["embed_description"] |= {"subtext": True, "mentions": True, "commands": True}
    _snapshot._message_projection = _with_portraits  # type: ignore[attr-defined]
