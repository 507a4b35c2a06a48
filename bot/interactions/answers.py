"""Putting a reply in front of its caller, privately, whatever state the interaction is in."""

import io
from typing import Any

import discord

from bot.delivery import widgets
from bot.delivery.command_links import CommandLinks
from bot.delivery.render_queue import Picture
from bot.voice.markup import MESSAGE, pages
from bot.voice.messages import Reply

MOST_PAGES = 4


def is_on_private_message(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


async def defer(interaction: discord.Interaction) -> None:
    await interaction.response.defer(ephemeral=True, thinking=not is_on_private_message(interaction))


async def answer(
    interaction: discord.Interaction,
    reply: Reply,
    picture: Picture | None,
    warning: str,
    links: CommandLinks,
    *,
    deferred: bool,
) -> None:
    response = interaction.response
    if reply.form and not deferred:
        await response.send_modal(widgets.modal_of(reply.form))
        return
    if reply.form:
        reply = Reply("I was too busy to open the form in time. Do press it again.", refused=True)
    files = [discord.File(io.BytesIO(data), name) for name, data in reply.files.items()]
    files += [picture.file()] if picture else []
    texts = pages([reply.text, warning]) or ["Done."]
    if len(texts) > MOST_PAGES:
        files.append(discord.File(io.BytesIO(reply.text.encode()), "in-full.md"))
        texts = [texts[0], *pages(["That is too long for Discord, so the whole of it is attached.", warning])]
    # A private message's button turns that message into its answer, but a refusal leaves it to be tried again.
    in_place = is_on_private_message(interaction) and not (reply.refused or reply.keeps_message)
    if (
        reply.refused
        and interaction.message
        and is_on_private_message(interaction)
        and "values" in (interaction.data or {})
    ):
        # Until its message is edited, a menu keeps its choice, and the same one cannot be picked again.
        menu = discord.ui.View.from_message(interaction.message, timeout=None)
        menu.stop()
        await (
            interaction.edit_original_response(view=menu, allowed_mentions=discord.AllowedMentions.none())
            if deferred
            else response.edit_message(view=menu, allowed_mentions=discord.AllowedMentions.none())
        )
        deferred = True
    for number, text in enumerate(texts, 1):
        last = number == len(texts)
        view = widgets.view_of(reply.rows, reply.menu) if last and (reply.rows or reply.menu) else None
        body: dict[str, Any] = {
            "content": links.linked(text, MESSAGE),
            "allowed_mentions": discord.AllowedMentions.none(),
        }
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
