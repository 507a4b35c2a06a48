"""/say, and the message commands that change what was said."""

import discord

from bot.features.speech import corrections, saying
from bot.interactions import completers
from bot.interactions.slash import Commands, Prose
from bot.referee.context import CommandContext
from bot.referee.request import Result

commands = Commands()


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


commands.on_message("Correct my words", reads=True)(corrections.open_form)
commands.on_message("Withdraw these words")(corrections.withdraw)
