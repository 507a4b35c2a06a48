"""`headmistress forget --server`."""

import pytest

from bot.offline.table import Table

pytestmark = pytest.mark.slow

PLAY = """
gm: /campaign create name:{0}
gm: /fight start name:"{0} Brawl"
alice: /character create name:"{0} Girl"
alice: /fight join
"""


async def test_a_server_is_erased_from_the_file_beside_a_running_bot(headmistress, file):
    async with Table(file, seed=1) as table:
        await table.play(PLAY.format("Doomed"))
        doomed = table.guild_id
        await table.play("! server Roedean" + PLAY.format("Spared"))
        done = await headmistress("forget", "--server", doomed, "--yes")
        assert (done.exit_code, "had 1 campaign." in done.output) == (0, True)
        stored = b"".join(path.read_bytes() for path in (file, file.with_name(f"{file.name}-wal")))
        assert b"Spared" in stored
        assert b"Doomed" not in stored
        assert doomed.to_bytes(8) not in stored
        assert "Spared Girl" in (await table.step("alice: /fight status")).private


async def test_nothing_is_erased_without_a_yes(headmistress, file):
    async with Table(file, seed=1) as table:
        await table.play(PLAY.format("Spared"))
        assert (await headmistress("forget", "--server", table.guild_id)).exit_code == 1
        assert "Spared Girl" in (await table.step("alice: /fight status")).private


async def test_a_missing_database_is_not_created(headmistress, file):
    done = await headmistress("forget", "--server", 1, "--yes")
    assert (done.exit_code, "no database" in done.output, file.exists()) == (1, True, False)
