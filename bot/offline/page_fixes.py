"""Makes simcord's page draw quotes, lists, embeds and portraits as Discord does.

The page has no options or hooks for these, so this replaces private names, and simcord's version is pinned.
"""

import re
from typing import Any

from simcord.backend.models import Message
from simcord.preview import _markdown, _messages, _snapshot

_simcord_quotes = _markdown._discord_multiline_quotes
_simcord_message = _messages._message_projection


def _end_blocks(text: str) -> str:
    """Put a blank line after each quote and list. Discord ends them there, but simcord would run them on."""
    text = re.sub(r"^(> .*\n)(?=[^>\n])", r"\1\n", _simcord_quotes(text), flags=re.MULTILINE)
    return re.sub(r"^((?:-|\d+\.) .*\n)(?!(?:-|\d+\.) |[ \n])", r"\1\n", text, flags=re.MULTILINE)


def _with_portraits(preview: Any, page: Any, message: Message, **options: Any) -> dict[str, Any]:
    """Show an attachment that is an embed's icon beside the author's name, and not beneath the message."""
    drawn = _simcord_message(preview, page, message, **options)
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
