import pytest

from bot.store.database import Database


@pytest.fixture
def file(tmp_path):
    """For what only SQLite does."""
    return tmp_path.resolve() / "school.db"


@pytest.fixture
async def database(database_url):
    async with await Database(database_url).open() as database:
        yield database
