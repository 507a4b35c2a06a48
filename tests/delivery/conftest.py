import pytest

from tests.support.delivery import BEGIN


@pytest.fixture
async def fight(table):
    """The table, in round 1 of a fight in #general."""
    await table.play(BEGIN)
    return table
