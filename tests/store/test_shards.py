import pytest

from bot.store.queries import games, outbox
from bot.store.shards import Shards

# The size of real ids, with the low bits set so that a wrong shift shows.
GUILDS = [((1 << 38) + number << 22) + 4_000_000 - 7 * number for number in range(12)]


@pytest.mark.parametrize("shards", [Shards(), Shards(4, (1,)), Shards(3, (0, 2)), Shards(2, (0, 1)), Shards(2, ())])
async def test_a_process_takes_the_posts_of_its_own_shards_only(database, shards):
    async with database.writing() as connection:
        for guild in GUILDS:
            await games.add_campaign(connection, str(guild), guild, "{}", "{}")
            await outbox.add(connection, str(guild), guild, 0, [(guild + 1, "mark", "{}")])
        channels = await outbox.channels_waiting(connection, shards)
    assert sorted(channels) == [guild + 1 for guild in GUILDS if (guild >> 22) % shards.count in shards.ids]
