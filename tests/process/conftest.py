import pytest

from tests.support.standin.server import StandIn


@pytest.fixture
async def discord():
    """It has two shards. It waits as long as need be for a first answer, so that no test is timed."""
    async with StandIn(shards=2) as discord:
        discord.answer_within = 120
        yield discord
