"""What the subcommands share."""

from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from bot.settings import Settings


def fail(message: str, status: int = 1) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(status)


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from bot.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        faults = (
            " ".join([*(f"HEADMISTRESS_{str(name).upper()}:" for name in e["loc"][:1]), e["msg"]])
            for e in error.errors()
        )
        fail("A setting is wrong. " + " ".join(faults))
    except UnicodeDecodeError:
        fail("The .env file cannot be read. Save it as UTF-8.")
