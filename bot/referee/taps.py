"""What each button, menu and form does, by the action in its id."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.referee.desk import Desk
from bot.voice.messages import Reply, Tap

# A form's boxes by id, or a menu's choice as "choice".
Answers = Mapping[str, str]
Handler = Callable[[Desk, Tap, Answers], Reply | Awaitable[Reply]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Route:
    handler: Handler
    reads: bool
    lean: bool


ROUTES: dict[str, Route] = {}


def on_tap(action: str, *, reads: bool = False, lean: bool = False) -> Callable[[H], H]:
    """Old posts keep their buttons, so a released action keeps its name and arguments."""

    def register(handler: H) -> H:
        ROUTES[action] = Route(handler, reads, lean)
        return handler

    return register
