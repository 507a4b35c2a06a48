"""Working through a long history in a thread, without holding up the event loop."""

import asyncio
import gc
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_USUAL = gc.get_threshold()
_NEVER = 2**31 - 1
_running: set[object] = set()


async def in_a_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run work in a thread, with full garbage collections put off.

    Each would stop every thread, to walk all that the work has built.
    """
    _running.add(mine := object())
    gc.set_threshold(*_USUAL[:2], _NEVER)
    try:
        return await asyncio.to_thread(work, *args, **kwargs)
    finally:
        _running.discard(mine)
        if not _running:
            gc.set_threshold(*_USUAL)
