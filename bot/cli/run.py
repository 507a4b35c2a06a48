"""`headmistress run`."""

import asyncio
import logging
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

import typer

from bot.cli.support import fail, read_settings
from bot.store.errors import StoreError

if TYPE_CHECKING:
    from bot.settings import Settings

_WHERE = "Copy one from Bot > Reset Token at https://discord.com/developers/applications"


def run() -> None:
    """Run the bot on Discord. Settings come from the environment or a .env file."""
    import aiohttp
    import discord

    settings = read_settings()
    if settings.token is None:
        fail(f"There is no token. {_WHERE}, and set DISCORD_TOKEN to it, in the environment or in .env.")
    logging.basicConfig(level=settings.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    try:
        asyncio.run(_serve(settings, settings.token.get_secret_value().strip()))
    except discord.LoginFailure:
        fail(f"Discord rejected the token. {_WHERE}, and set DISCORD_TOKEN to it.")
    except StoreError as error:
        fail(str(error))
    except (aiohttp.ClientError, OSError) as error:
        fail(f"Discord cannot be reached: {error}")


async def _serve(settings: "Settings", token: str) -> None:
    from bot.client import Headmistress

    async with Headmistress(settings) as bot:
        for stop in (signal.SIGTERM, signal.SIGINT):
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(stop, lambda: asyncio.ensure_future(bot.close()))
        await bot.login(token)
        typer.echo(f"Invite her to a server: {bot.invite_link}")
        await bot.connect()
