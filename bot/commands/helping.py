"""/help."""

from functools import cache, partial

import discord
from discord import app_commands

from bot.commands.reception import call_of, reception_of
from bot.commands.slash import TOP_LEVEL, slash
from bot.referee import guidance, lookup
from bot.referee.desk import Desk
from bot.voice.markup import plain
from bot.voice.messages import Reply

# With more options than this, a phone's screen has room for their names alone.
_DESCRIBED = 9


@cache
def commands() -> dict[str, str]:
    """From the tree itself, so that it cannot fall out of date."""
    found = {}
    for top in TOP_LEVEL:
        for entry in (top, *(top.walk_commands() if isinstance(top, app_commands.Group) else ())):
            if isinstance(entry, app_commands.Group):
                parts = {f"/{inner.qualified_name}": inner.description for inner in entry.commands}
            else:
                parts = {p.display_name: p.description + " (needed)" * p.required for p in entry.parameters}
            lines = [f"- `{name}`: {plain(about)}" for name, about in parts.items()]
            if len(parts) > _DESCRIBED:
                lines = [", ".join(f"`{name}`" for name in parts)]
            name = f"/{entry.qualified_name}"
            found[name] = "\n".join([f"**{name}**", f"{plain(entry.description)}.", *lines])
    return found


@slash(
    None, "help", "What to do next; or look up a rule or command", reads=True, topic="A word, such as wp or deadline"
)
def help_(desk: Desk, topic: app_commands.Range[str, 1, 100] | None = None) -> Reply:
    return lookup.look_up(desk, topic, commands()) if topic else guidance.advise(desk)


async def _complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """A synonym finds a topic whose name does not hold it, which the usual completer would drop."""
    work = partial(lookup.choices, typed=typed, commands=commands())
    found = await reception_of(interaction).referee.look(call_of(interaction), work)
    return [app_commands.Choice(name=choice, value=choice) for choice in found]


_HELP = next(entry for entry in TOP_LEVEL if isinstance(entry, app_commands.Command) and entry.name == "help")
_HELP.autocomplete("topic")(_complete)
