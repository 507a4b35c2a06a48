"""Every interaction comes through here, and gets a private answer in time."""

import asyncio
import io
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, cast

import discord
from sqlalchemy.exc import DBAPIError

from bot.commands.flood import Floodgate
from bot.delivery import access, widgets
from bot.delivery.courier import Courier
from bot.referee.outcome import Call
from bot.referee.referee import Referee
from bot.store.errors import StoreError
from bot.voice.markup import pages, plain, prose
from bot.voice.messages import Reply
from rules.refusal import Refused

# Discord allows three seconds for a first answer, and that includes the way there and back.
PATIENCE = 1.0
# With this many commands ahead of it, a command is deferred at once.
CROWD = 40
MOST_PAGES = 4
_WORTH_RETURNING = 200

log = logging.getLogger(__name__)
Job = Callable[[Call], Awaitable[Reply]]


def reception_of(interaction: discord.Interaction) -> "Reception":
    return cast(Reception, cast(Any, interaction.client).reception)


def call_of(interaction: discord.Interaction, label: str = "", key: str | None = None) -> Call:
    channel = interaction.channel_id or 0
    home = interaction.channel.parent_id if isinstance(interaction.channel, discord.Thread) else channel
    permissions = interaction.permissions
    manager = permissions.manage_guild or permissions.administrator
    return Call(
        key or str(interaction.id), interaction.guild_id or 0, channel, home, interaction.user.id, manager, label
    )


def is_on_private_message(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


class Reception:
    def __init__(self, referee: Referee, courier: Courier, flood_limit: int) -> None:
        self.referee, self._courier, self._floodgate = referee, courier, Floodgate(flood_limit)
        self._open: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def close(self, grace: float = 5) -> None:
        """Take no more, and let those already taken finish."""
        self._closing = True
        if self._open:
            await asyncio.wait(self._open, timeout=grace)

    async def serve(self, interaction: discord.Interaction, call: Call, job: Job, words: str = "") -> None:
        """`words` is the caller's prose, which is handed back if the command fails."""
        task = asyncio.current_task()
        assert task is not None
        self._open.add(task)
        try:
            work = asyncio.create_task(self._work(interaction, call, job))
            if len(self._open) < CROWD:
                await asyncio.wait([work], timeout=PATIENCE)
            if not work.done():
                await self._defer(interaction)
            reply, files = await work
            if reply.refused and len(words) > _WORTH_RETURNING:
                reply.text += f"\nYour words, so that they are not lost:\n{prose(words)}"
            await self._answer(interaction, reply, files)
        except access.FAULTS as error:
            # Whatever was committed still reaches the channel.
            log.warning("The reply to %s did not get through: %s", call.label, error)
        finally:
            self._open.discard(task)

    async def _work(self, interaction: discord.Interaction, call: Call, job: Job) -> tuple[Reply, list[discord.File]]:
        try:
            if interaction.guild_id is None:
                raise Refused("I referee only in a server's channels. Use that command where your fight is.")
            if self._closing:
                raise Refused("I am just stepping out, so that was not done. Try again in a minute.")
            with self._floodgate.admit(interaction.user.id, self.referee.clock()):
                reply = await job(call)
                if reply.later:
                    reply = await reply.later()
                return reply, await self._files(interaction, reply)
        except Refused as refused:
            return self.referee.refuse(call, refused), []
        except Exception as error:
            return self._apologise(call, error), []

    def _apologise(self, call: Call, error: Exception) -> Reply:
        reference = secrets.token_hex(4)
        if isinstance(error, DBAPIError | StoreError):
            log.error("Error %s in %s: the database failed: %s", reference, call.label, getattr(error, "orig", error))
            said = (
                str(error)
                if isinstance(error, StoreError)
                else "I cannot write in my register just now: the disk may be full."
            )
        else:
            log.error("Error %s in %s", reference, call.label, exc_info=error)
            said = "I do apologise: something has gone wrong in the office."
        return Reply(f"{plain(said)} That was not done. Tell whoever hosts me, and quote `{reference}`.", refused=True)

    async def _files(self, interaction: discord.Interaction, reply: Reply) -> list[discord.File]:
        if any(len(data) > interaction.filesize_limit for data in reply.files.values()):
            raise Refused("That file is larger than Discord allows here. Ask whoever hosts me for a backup.")
        files = [discord.File(io.BytesIO(data), name) for name, data in reply.files.items()]
        if reply.picture and interaction.app_permissions.attach_files:
            files.append(await widgets.picture_of(reply.picture))
        return files

    async def _defer(self, interaction: discord.Interaction) -> None:
        try:
            await interaction.response.defer(ephemeral=True, thinking=not is_on_private_message(interaction))
        except access.FAULTS as error:
            log.warning("An interaction could not be deferred: %s", error)

    def _trouble(self, interaction: discord.Interaction) -> str:
        in_thread = isinstance(interaction.channel, discord.Thread)
        if interaction.guild_id and (lacking := access.missing(interaction.app_permissions, in_thread=in_thread)):
            return f"**I cannot post here.** {access.remedy(0, lacking)} Nothing is lost: my posts will wait."
        return self._courier.trouble.get(interaction.channel_id or 0, "")

    async def _answer(self, interaction: discord.Interaction, reply: Reply, files: list[discord.File]) -> None:
        response, deferred = interaction.response, interaction.response.is_done()
        if reply.form and not deferred:
            await response.send_modal(widgets.modal_of(reply.form))
            return
        if reply.form:
            reply = Reply("I was too busy to open the form in time. Do press it again.", refused=True)
        texts = pages([reply.text, self._trouble(interaction)]) or ["Done."]
        if len(texts) > MOST_PAGES:
            files.append(discord.File(io.BytesIO(reply.text.encode()), "in-full.md"))
            texts = [texts[0], "That is too long for Discord, so the whole of it is attached."]
        # A private message's button turns that message into its answer, but a refusal leaves it to be tried again.
        in_place = is_on_private_message(interaction) and not reply.refused
        for number, text in enumerate(texts, 1):
            last = number == len(texts)
            view = widgets.view_of(reply.rows, reply.menu) if last and (reply.rows or reply.menu) else None
            body: dict[str, Any] = {"content": text, "allowed_mentions": discord.AllowedMentions.none()}
            edit = {**body, "view": view, "attachments": files if last else []}
            body |= ({"view": view} if view else {}) | ({"files": files} if last and files else {})
            if number == 1 and deferred and (in_place or not is_on_private_message(interaction)):
                await interaction.edit_original_response(**edit)
            elif number > 1 or deferred:
                await interaction.followup.send(ephemeral=True, **body)
            elif in_place:
                await response.edit_message(**edit)
            else:
                await response.send_message(ephemeral=True, **body)
