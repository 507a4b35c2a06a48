"""What each button, menu and form does, by the action in its id."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.referee.authority import Only, require
from bot.referee.context import CommandContext
from bot.referee.request import Result
from bot.voice.messages import ComponentId

# A form's boxes by id, or a menu's choice as "choice".
Answers = Mapping[str, str]
Handler = Callable[[CommandContext, ComponentId, Answers], Result | Awaitable[Result]]
H = TypeVar("H", bound=Callable[..., Result | Awaitable[Result]])


@dataclass(frozen=True)
class Route:
    handler: Callable[..., Result | Awaitable[Result]]
    # These mean what they do for a slash command.
    only: Only | None
    reads: bool
    prepares: bool

    def work(self, ctx: Any, pressed: ComponentId, answers: Answers) -> Result | Awaitable[Result]:
        require(ctx, self.only)
        return self.handler(ctx, pressed, answers)


class Routes(dict[str, Route]):
    """Handlers by action. Old posts keep their buttons, so a released action keeps its name and arguments."""

    def on(
        self, action: str, *, only: Only | None = None, reads: bool = False, prepares: bool = False
    ) -> Callable[[H], H]:
        def add(handler: H) -> H:
            self.add(action, Route(handler, only, reads, prepares))
            return handler

        return add

    def add(self, action: str, route: Route) -> None:
        if action in self:
            raise ValueError(f"Two handlers have the action {action}.")
        self[action] = route
