"""`headmistress forget --member`."""

import pytest

from bot.offline.table import Table
from tests.support.openings import HOLD, fight
from tests.support.traces import traces

pytestmark = pytest.mark.slow


async def test_she_is_erased_from_one_server_and_then_from_all(headmistress, file):
    async with Table(file, seed=1) as table:
        await table.play(f"{fight()}alice: /say text:QUINCE\n! server Roedean\n{fight()}alice: /say text:MEDLAR")
        her = table.user_id("alice")
        done = await headmistress("forget", "--member", her, "--server", table.guild_id, "--yes")
        assert (done.exit_code, "erased from 1 server." in done.output) == (0, True)
        assert traces(file, None, "QUINCE", "MEDLAR") == ["QUINCE"]
        await headmistress("forget", "--member", her, "--yes")
        assert traces(file, her, "QUINCE", "alice") == []
        assert "Nothing is kept" in (await headmistress("forget", "--member", her, "--yes")).output
        assert "Morag" not in (await table.play(f"bob: {HOLD}")).fight["order"]


async def test_nothing_is_erased_for_a_doubtful_request(headmistress, file):
    async with Table(file, seed=1) as table:
        await table.play(fight())
        wrong = [("--yes",), ("--member", 5, "--yes"), ("--member", table.channel_id, "--yes")]
        for arguments in [*wrong, ("--member", table.user_id("alice"))]:
            assert (await headmistress("forget", *arguments)).exit_code != 0
        assert "Morag" in (await table.play(f"bob: {HOLD}")).fight["order"]
