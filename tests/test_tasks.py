import asyncio
from contextlib import suppress

from bot import tasks


async def test_a_task_that_swallows_one_cancellation_is_still_stopped():
    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(60)
        await asyncio.sleep(60)

    task = asyncio.create_task(stubborn())
    await asyncio.sleep(0)
    await tasks.cancel(task)
    assert task.cancelled()
