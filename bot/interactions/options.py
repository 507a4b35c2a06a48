"""A command's options: its handler's own, and those that the games add."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from inspect import Parameter, signature
from typing import Any

from bot.interactions.slash import USUAL, About, Command, GameOptions
from bot.referee.authority import require
from bot.referee.request import Result
from rules.options import Options

_FOR_GAMES = "game_options"


class CommandOptions:
    def __init__(self, command: Command, added: Sequence[GameOptions]) -> None:
        self.command = command
        _, *own = signature(command.handler).parameters.values()
        self._takes_added = any(parameter.name == _FOR_GAMES for parameter in own)
        if added and not self._takes_added:
            raise ValueError(f"/{command.path} takes no options from the games.")
        self.parameters = [parameter for parameter in own if parameter.name != _FOR_GAMES]
        self._about = {**USUAL, **command.options}
        # Each game's reader, by the name of each option that it reads.
        self._readers: dict[str, Callable[..., Options]] = {}
        for block in added:
            self._add(block)

    def _add(self, block: GameOptions) -> None:
        names, new = [parameter.name for parameter in self.parameters], signature(block.read).parameters
        if twice := set(names) & set(new):
            raise ValueError(f"/{block.path} has the option {min(twice)} twice.")
        place = names.index(block.after) + 1 if block.after else [*names, "as_"].index("as_")
        self.parameters[place:place] = new.values()
        self._about |= block.options
        self._readers |= dict.fromkeys(new, block.read)

    def about(self, option: Parameter) -> About:
        return self._about[option.name]

    def bind(self, values: Mapping[str, Any]) -> Callable[[Any], Result | Awaitable[Result]]:
        """Return the command's work with these values: the check of who gave it, and then its handler."""
        own = {name: value for name, value in values.items() if name not in self._readers}
        if self._takes_added:
            own[_FOR_GAMES] = {}
            for read in dict.fromkeys(self._readers[p.name] for p in self.parameters if p.name in self._readers):
                own[_FOR_GAMES] |= read(**{name: values[name] for name in values if self._readers.get(name) is read})

        def work(ctx: Any) -> Result | Awaitable[Result]:
            require(ctx, self.command.only)
            return self.command.handler(ctx, **own)

        return work
