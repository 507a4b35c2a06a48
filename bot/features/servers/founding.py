"""Who may take a channel for a campaign, by founding one there or by linking it."""

from typing import Literal

from bot.interactions.slash import Commands, RoleId
from bot.referee.context import CommandContext
from bot.store.queries import founders
from bot.store.queries.founders import Founders
from bot.voice.messages import Reply
from rules.refusal import Refused

commands = Commands()

commands.group("server", "Server manager: settings for the whole server")

Who = Literal["anyone", "managers", "role"]


def _in_words(who: Founders | None) -> str:
    if who is None:
        return "anyone"
    return "only members with Manage Server" + (f" or <@&{who.role}>" if who.role else "")


@commands.slash(
    "server founders",
    "Server manager: choose who may take a channel for a campaign",
    who="Managers always may; anyone, until you change it",
    role="With who:role, the role whose members may",
)
async def set_founders(ctx: CommandContext, who: Who, role: RoleId | None = None) -> Reply:
    if not ctx.request.manages_server:
        raise Refused("Only a member with Manage Server may do that.")
    if who == "role" and role is None:
        raise Refused("Say which role, in the role option.")
    if who != "role" and role is not None:
        raise Refused("The role option goes with who:role. Choose that, or leave the role out.")
    was, now = await founders.get(ctx.connection, ctx.request.guild), None if who == "anyone" else Founders(role)
    await founders.put(ctx.connection, ctx.request.guild, now)
    before = "as before" if was == now else f"where before it was {_in_words(was)}"
    return Reply(
        f"Now {_in_words(now)} may found a campaign or link a channel to one, {before}. "
        "The campaigns that are here already go on."
    )


async def require_founder(ctx: CommandContext) -> None:
    request = ctx.request
    who = await founders.get(ctx.connection, request.guild)
    if who and not (request.manages_server or who.role in request.roles):
        allowed = "its managers, and members with the role that they chose," if who.role else "its managers"
        raise Refused(
            f"On this server only {allowed} may take a channel for a campaign. "
            "Ask one to use /campaign create here, and then /campaign add-gm."
        )
