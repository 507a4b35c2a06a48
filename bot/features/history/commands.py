"""/fight log, /fight export and /campaign export."""

from collections.abc import Mapping

from bot.features.history import campaign_export, export, fight_history, log
from bot.interactions.completers import MOST
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.markup import clipped
from bot.voice.messages import Reply
from rules.names import fold

commands = Commands()


async def _fights_here(ctx: CommandContext, typed: str, filled: Mapping[str, str]) -> list[str]:
    labels = await fight_history.fights_here(ctx)
    return [clipped(label, 100) for label in labels if fold(typed) in fold(label)][:MOST]


WHICH = ("An earlier fight of this channel; by default, the latest", _fights_here)


@commands.slash(
    "fight log",
    "Read back what has happened",
    reads=True,
    since_i_acted="Start from your own last command",
    fight=WHICH,
)
async def show_log(ctx: CommandContext, since_i_acted: bool = False, fight: str | None = None) -> Reply:
    return await log.show(ctx, fight, since_i_acted)


@commands.slash(
    "fight export",
    "The whole fight as a file to keep",
    reads=True,
    format="html: a page, the default. bbcode: for a forum. json: for programs",
    fight=WHICH,
    secrets="GM: include the NPCs' sheets and hidden numbers",
)
async def export_fight(
    ctx: CommandContext, format: export.Format = "html", fight: str | None = None, secrets: bool = False
) -> Reply:
    return await export.export(ctx, fight, format, secrets)


@commands.slash("campaign export", "GM: the whole campaign as a file", only="gm", reads=True)
async def export_campaign(ctx: CommandContext) -> Reply:
    return await campaign_export.export(ctx)
