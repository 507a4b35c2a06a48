"""/privacy."""

from typing import Any, cast

from bot.features.privacy import buttons
from bot.interactions.slash import Commands, Invocation
from bot.voice.messages import Reply

commands = Commands()


@commands.slash("privacy", "What I keep about you, with buttons to export it or erase it", prepares=True)
async def privacy(invocation: Invocation) -> Reply:
    return buttons.notice(cast(Any, invocation.interaction.client).settings)
