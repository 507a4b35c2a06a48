"""`headmistress doctor`."""

import typer

from bot.cli.backup import finish
from bot.cli.support import read_settings


def doctor() -> None:
    """Check the settings, the database and the fonts, without reaching Discord."""
    from bot.cli.checkup import examine

    findings = finish(examine(read_settings()))
    for verdict, words in findings:
        colour = {"ok": "green", "note": "yellow", "FAULT": "red"}[verdict]
        typer.echo(f"{typer.style(verdict.ljust(5), fg=colour)}  {words}")
    raise typer.Exit(int(any(verdict == "FAULT" for verdict, _ in findings)))
