"""What each button, menu and form does, by the action in its id."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.referee.context import STALE, CommandContext
from bot.voice.messages import ComponentId, Reply
from rules.refusal import Refused

# A form's boxes by id, or a menu's choice as "choice".
Answers = Mapping[str, str]
Handler = Callable[[CommandContext, ComponentId, Answers], Reply | Awaitable[Reply]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Route:
    handler: Handler
    reads: bool
    lean: bool


class Routes(dict[str, Route]):
    """Handlers by action. Old posts keep their buttons, so a released action keeps its name and arguments."""

    def on(self, action: str, *, reads: bool = False, lean: bool = False) -> Callable[[H], H]:
        def add(handler: H) -> H:
            self.add(action, Route(handler, reads, lean))
            return handler

        return add

    def add(self, action: str, route: Route) -> None:
        if action in self:
            raise ValueError(f"Two handlers have the action {action}.")
        self[action] = route


def require_live(ctx: CommandContext, pressed: ComponentId) -> None:
    """Refuse a button that is not of the live fight, or is from before an undo."""
    ctx.require_moment(pressed, same_round=False)
    if not ctx.scene.has_live_fight:
        raise Refused(STALE)
