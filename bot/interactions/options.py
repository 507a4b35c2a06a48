"""A command's options: its handler's own, those that go to the rules, and those that the games add."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from inspect import signature
from typing import Any

from bot.interactions.completers import Completer
from bot.interactions.slash import USUAL, Command, GameOptions, MemberId, Option, RoleId
from bot.referee.authority import require, require_game
from bot.referee.context import CommandContext
from bot.referee.request import Result
from rules.options import given

_FOR_RULES = "options"
_IDS = (MemberId, MemberId | None, RoleId, RoleId | None)


class CommandOptions:
    def __init__(self, command: Command, added: Sequence[GameOptions]) -> None:
        self.command = command
        _, *own = signature(command.handler).parameters.values()
        self.parameters = [parameter for parameter in own if parameter.name != _FOR_RULES]
        self._takes_options = len(self.parameters) < len(own)
        if added and not self._takes_options:
            raise ValueError(f"/{command.path} takes no options from the games.")
        self._about = {**USUAL, **command.options}
        self._ids = {parameter.name for parameter in own if parameter.annotation in _IDS}
        self._blocks: list[GameOptions] = []
        previous = None
        for name, option in command.options.items():
            if isinstance(option, Option):
                after = option.after or previous
                self._add(GameOptions(command.path, [option.parameter(name)], given, {}, after), first=not after)
            previous = name
        for block in added:
            self._add(block)

    def _add(self, block: GameOptions, *, first: bool = False) -> None:
        names = [parameter.name for parameter in self.parameters]
        if twice := set(names) & {parameter.name for parameter in block.parameters}:
            raise ValueError(f"/{block.path} has the option {min(twice)} twice.")
        place = 0 if first else names.index(block.after) + 1 if block.after else [*names, "as_"].index("as_")
        self.parameters[place:place] = block.parameters
        self._about |= block.options
        self._blocks.append(block)

    def about(self, name: str) -> tuple[str, Completer | None]:
        """An option's description, and what autocomplete offers for it."""
        about = self._about[name]
        if isinstance(about, Option):
            return about.about, about.completer
        return (about, None) if isinstance(about, str) else about

    def _converted(self, name: str, value: Any) -> Any:
        if isinstance(about := self._about[name], Option) and about.convert:
            return about.convert(value)
        return value.id if value and name in self._ids else value

    def bind(self, values: Mapping[str, Any]) -> Callable[[Any], Result | Awaitable[Result]]:
        """Return the command's work with these values: the checks of who gave it and where, and then its handler."""
        own = {name: self._converted(name, value) for name, value in values.items()}
        if self._takes_options:
            own[_FOR_RULES] = {}
        for block in self._blocks:
            own[_FOR_RULES] |= block.read(**{p.name: own.pop(p.name) for p in block.parameters if p.name in own})

        def work(ctx: Any) -> Result | Awaitable[Result]:
            require(ctx, self.command.only)
            if self.command.game:
                require_game(ctx, self.command.game, _advice_key(ctx, self.command.path))
            return self.command.handler(ctx, **own)

        return work


def _advice_key(ctx: CommandContext, path: str) -> str:
    """The key under which a game's `instead` advises on this command: its own path, or else its group's."""
    return path if path in ctx.game.instead else path.rpartition(" ")[0]
