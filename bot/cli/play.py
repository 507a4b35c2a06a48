"""`headmistress play`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.support import fail


def play(
    script: Annotated[Path | None, typer.Option(help="Play this script instead of opening the browser.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each step.")] = False,
    db: Annotated[Path | None, typer.Option(help="Keep the game in this file, and carry on from it.")] = None,
    seed: Annotated[int | None, typer.Option(help="Make the dice repeatable.")] = None,
    http_log: Annotated[Path | None, typer.Option(help="Write every request to Discord here.")] = None,
    port: Annotated[int | None, typer.Option(help="The browser table's port.", min=1, max=65535)] = None,
    browser: Annotated[bool, typer.Option(help="Open the browser, or only print the address.")] = True,
) -> None:
    """The same bot on an offline Discord, with no token."""
    if find_spec("simcord") is None:
        fail('The offline table needs the "play" extra. In the project\'s folder: uv tool install ".[play]"')
    if script:
        from bot.offline.script import play_script

        raise typer.Exit(play_script(script, as_json=as_json, db=db, seed=seed, http_log=http_log))
    if as_json or http_log:
        fail("--json and --http-log go with --script.", 2)
    from bot.offline.browser import serve

    serve(db=db, seed=seed, port=port, open_browser=browser)
