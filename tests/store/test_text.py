import pytest

from tests.support.stores import FIGHT


@pytest.mark.parametrize("odd", ["\x00", "🏑'; --%s :name \\"])
async def test_whatever_people_type_can_be_stored_in_either_database(table, odd):
    await table.play(FIGHT)
    await table.slash("bob", "character create", name=f"Pru{odd}dence", weapon=f"ruler{odd}")
    await table.slash("gm", "npc add", name=f"Spiv{odd}")
    await table.slash("alice", "attack", target="Thug", text=f"Take{odd} that")
    await table.slash("alice", "declare-intent", action="stunt", text=f"Swing{odd} across")
    await table.slash("alice", "roll", skill="team-sports", text=f"Vault{odd} it")
    assert "Settle" in (await table.slash("gm", "gm say", text=f"Settle{odd} down")).public
