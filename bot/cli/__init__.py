"""The `headmistress` command. Each subcommand imports what it needs only when it runs."""

import typer

from bot.cli.play import play
from bot.cli.run import run

app = typer.Typer(
    help="A Discord bot that referees play-by-post tabletop fights.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(run)
app.command()(play)
