"""What each button, menu and form does, by the action in its id."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.referee.context import CommandContext
from bot.referee.request import Result
from bot.voice.messages import ComponentId

# A form's boxes by id, or a menu's choice as "choice".
Answers = Mapping[str, str]
Handler = Callable[[CommandContext, ComponentId, Answers], Result | Awaitable[Result]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Route:
    handler: Handler
    reads: bool


class Routes(dict[str, Route]):
    """Handlers by action. Old posts keep their buttons, so a released action keeps its name and arguments."""

    def on(self, action: str, *, reads: bool = False) -> Callable[[H], H]:
        def add(handler: H) -> H:
            self.add(action, Route(handler, reads))
            return handler

        return add

    def add(self, action: str, route: Route) -> None:
        if action in self:
            raise ValueError(f"Two handlers have the action {action}.")
        self[action] = route
