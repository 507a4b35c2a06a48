"""Turning a function of the desk into a slash command."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.commands.reception import call_of, reception_of
from bot.delivery import access
from bot.referee.outcome import Call
from bot.referee.suggestions import suggest
from bot.voice.messages import Reply
from rules import limits
from rules.refusal import Refused

F = TypeVar("F", bound=Callable[..., Reply | Awaitable[Reply]])
# An option's description, alone or with the kind of thing that autocomplete offers for it.
About = str | tuple[str, str]
Entry = app_commands.Command[Any, ..., None] | app_commands.Group

Prose = app_commands.Range[str, 1, limits.PROSE]
Willpower = app_commands.Range[int, 0, 3]
Count = app_commands.Range[int, 1, limits.COMBATANTS]

LARGEST_UPLOAD = 1_000_000
TOP_LEVEL: list[Entry] = []
_USUAL: dict[str, About] = {
    "as_": ("Which of your characters; a GM may name anyone", "mine"),
    "character": ("Who", "character"),
    "target": ("Whom", "target"),
    "weapon": ("By default, the first on the sheet", "weapon"),
    "willpower": "WP to spend, for a die each",
    "text": "Your own words, posted with the result",
    "side": ("By default the players are one side, and NPCs another", "side"),
    "count": "How many; they are numbered",
    "tactic": "How it acts by itself; grudge by default",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    """An attachment, read before the transaction opens."""

    name: str
    data: bytes


def group(name: str, about: str) -> app_commands.Group:
    TOP_LEVEL.append(made := app_commands.Group(name=name, description=about))
    return made


def slash(
    parent: app_commands.Group | None,
    name: str,
    about: str,
    /,
    *,
    reads: bool = False,
    lean: bool = False,
    **options: About,
) -> Callable[[F], F]:
    """The function takes the desk, then the command's options. `as_` is spelled `as`, and `a_b` is spelled `a-b`."""

    def register(work: F) -> F:
        label = f"/{parent.qualified_name} {name}" if parent else f"/{name}"

        async def callback(interaction: discord.Interaction, **values: Any) -> None:
            reception = reception_of(interaction)

            async def job(call: Call) -> Reply:
                filled = partial(work, **{option: await fetched(value) for option, value in values.items()})
                return await (
                    reception.referee.read(call, filled) if reads else reception.referee.run(call, filled, lean=lean)
                )

            await reception.serve(interaction, call_of(interaction, label), job, values.get("text") or "")

        desk, *rest = inspect.signature(work).parameters.values()
        rest = [p.replace(annotation=discord.Attachment) if p.annotation is Upload else p for p in rest]
        # discord.py reads the options from the signature.
        callback.__signature__ = inspect.Signature([desk.replace(annotation=discord.Interaction), *rest])  # type: ignore[attr-defined]
        for parameter in rest:
            option = parameter.name
            told = options.get(option) or _USUAL[option]
            app_commands.describe(**{option: told if isinstance(told, str) else told[0]})(callback)
            app_commands.rename(**{option: option.rstrip("_").replace("_", "-")})(callback)
            if not isinstance(told, str):
                app_commands.autocomplete(**{option: _completer(told[1])})(callback)
        command: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=name, description=about, callback=callback, extras={"work": work, "reads": reads, "lean": lean}
        )
        parent.add_command(command) if parent else TOP_LEVEL.append(command)
        return work

    return register


async def fetched(value: object) -> object:
    if isinstance(value, discord.User | discord.Member) and value.bot:
        raise Refused("That is a bot. Choose a person.")
    if not isinstance(value, discord.Attachment):
        return value
    if value.size > LARGEST_UPLOAD:
        raise Refused(f"That file is over {LARGEST_UPLOAD // 1_000_000} MB, which no cast needs. Is it the right one?")
    try:
        return Upload(value.filename, await value.read())
    except access.FAULTS:
        raise Refused("I could not fetch that file from Discord. Attach it again.") from None


def _completer(kind: str) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        filled = {option: value for option, value in interaction.namespace if isinstance(value, str)}
        try:
            found = await reception_of(interaction).referee.look(
                call_of(interaction), partial(suggest, kind=kind, typed=typed, filled=filled)
            )
        except Exception:
            # No error handler sees what goes wrong here.
            log.exception("Autocomplete failed for %s", kind)
            return []
        # Some clients send the label in place of the value, so they are the same.
        return [app_commands.Choice(name=choice, value=choice) for choice in found]

    return complete
