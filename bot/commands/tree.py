"""The whole command tree. Importing a module of commands registers them."""

import hashlib
import json
from typing import Any

import discord
from discord import app_commands

from bot.commands import campaigns, characters, fights, files, gm, helping, odds, playing, records, sskiller, trinians
from bot.commands.reception import call_of, reception_of
from bot.commands.slash import TOP_LEVEL
from bot.referee.outcome import Call
from bot.voice.messages import Reply
from rules.refusal import Refused

__all__ = [
    "Tree",
    "campaigns",
    "characters",
    "fights",
    "files",
    "gm",
    "helping",
    "odds",
    "playing",
    "records",
    "sskiller",
    "trinians",
]


class Tree(app_commands.CommandTree[Any]):
    def __init__(self, client: discord.Client) -> None:
        super().__init__(client)
        for command in TOP_LEVEL:
            self.add_command(command)

    @property
    def fingerprint(self) -> str:
        payload = [command.to_dict(self) for command in self.get_commands()]
        return hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError, /) -> None:
        """Only what goes wrong before a command is reached comes here."""

        async def job(call: Call) -> Reply:
            if isinstance(error, app_commands.CommandInvokeError):
                raise error
            raise Refused("I could not make that out. My commands may have just changed: type it afresh.")

        await reception_of(interaction).serve(interaction, call_of(interaction, "a command"), job)
