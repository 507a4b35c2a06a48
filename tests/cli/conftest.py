import asyncio
import os

import pytest
from typer.testing import CliRunner

from bot.cli import app


@pytest.fixture
def file(tmp_path):
    """The database that the commands use by default."""
    return tmp_path.resolve() / "headmistress.db"


@pytest.fixture
def headmistress(tmp_path, monkeypatch):
    """Runs a subcommand in an empty folder, with only the settings given. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    async def run(*arguments, **settings):
        env = dict.fromkeys(name for name in os.environ if name.upper().startswith(("HEADMISTRESS_", "DISCORD_")))
        env |= {f"HEADMISTRESS_{name.upper()}": str(value) for name, value in settings.items()}
        words = [str(argument) for argument in arguments]
        return await asyncio.to_thread(CliRunner().invoke, app, words, env=env, catch_exceptions=False)

    return run
