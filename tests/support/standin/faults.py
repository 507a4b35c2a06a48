"""Trouble that a test can ask for."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.support.standin.records import Channel, Request

# The HTTP status of each error code that does not come with a 400.
STATUSES = {
    **dict.fromkeys((10003, 10004, 10007, 10008, 10013, 10015, 10062), 404),
    **dict.fromkeys((50001, 50007, 50013, 50278, 160005), 403),
    50027: 401,
    30046: 429,
}


@dataclass(eq=False, kw_only=True)
class Fault:
    """What happens to the next requests on a route. Made by `StandIn.fail`."""

    # A name from `api.ROUTES`.
    route: str
    # An error to answer with: an HTTP status, Discord's code, or both.
    status: int | None = None
    code: int = 0
    # For a 429: the seconds to wait, and whether the limit is on the whole bot.
    retry_after: float = 0.05
    everywhere: bool = False
    # The request takes effect in spite of the error, as when a 502 hides a success.
    accept: bool = False
    # Seconds before the request is dealt with.
    delay: float = 0
    # Seconds between dealing with it and answering: time in which to kill the bot.
    linger: float = 0
    # The connection is cut in place of the answer. The request takes effect, unless there is also an error.
    # aiohttp may repeat a dropped GET, PUT or DELETE by itself, but never a POST or PATCH.
    drop: bool = False
    # Only requests on this channel's own routes, and only those for which `when(request)` is true.
    channel: Channel | None = None
    when: Callable[[Request], object] | None = None
    # How many requests it strikes; None for all until `clear()`.
    times: int | None = 1
    hits: int = 0

    def __post_init__(self):
        if self.code and not self.status:
            self.status = STATUSES.get(self.code, 400)

    def clear(self):
        self.times = 0

    def strikes(self, request):
        return (
            request.route == self.route
            and (self.times is None or self.hits < self.times)
            and (self.channel is None or request.params.get("channel") == str(self.channel.id))
            and (self.when is None or self.when(request))
        )
