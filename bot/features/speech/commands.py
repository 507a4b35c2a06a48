"""/say, /character portrait, and the message commands that change what was said."""

import asyncio

import discord

from bot.features.speech import corrections, saying
from bot.features.speech.portraits import set_portrait
from bot.interactions import completers, uploads
from bot.interactions.slash import Commands, Invocation, Prose
from bot.referee import naming
from bot.referee.context import CommandContext
from bot.referee.request import Result
from bot.voice import picture
from bot.voice.messages import Reply
from rules.refusal import Refused

commands = Commands()

LARGEST_PORTRAIT = 10 * 1024 * 1024


@commands.slash(
    "say",
    "Speak in character, at once; it is not an order",
    text="Your words; leave it out for a form with room to write",
    as_=("Who speaks; a GM may give an NPC or any name", completers.OWN_CHARACTER),
    to="Whisper it: only this member, you and the GMs can read it",
)
def say(
    ctx: CommandContext, text: Prose | None = None, as_: str | None = None, to: discord.User | None = None
) -> Result:
    return saying.say(ctx, text, as_, to.id if to else None)


@commands.slash(
    "character portrait",
    "Give a character a picture",
    prepares=True,
    file="PNG, JPEG, WebP or GIF; a small square of it is kept",
    remove="Go back to a monogram",
)
async def portrait(
    invocation: Invocation, file: discord.Attachment | None = None, as_: str | None = None, remove: bool = False
) -> Reply:
    """The picture is fetched and reduced before the transaction opens, and only for someone who may set it."""
    if remove == (file is not None):
        raise Refused("Attach a picture in the file option, or use remove:true, but not both.")
    referee, request, png = invocation.referee, invocation.request, None

    async def check(ctx: CommandContext) -> None:
        naming.character(ctx, as_)

    if file:
        await referee.query(request, check)
        if file.size > LARGEST_PORTRAIT:
            raise Refused("That file is over 10 MB. Attach a smaller copy: I keep only a thumbnail.")
        png = await asyncio.to_thread(picture.small_copy, await uploads.fetch(file))
    return await referee.write(request, lambda ctx: set_portrait(ctx, as_, png))


commands.on_message("Correct my words", reads=True)(corrections.open_form)
commands.on_message("Withdraw these words")(corrections.withdraw)
