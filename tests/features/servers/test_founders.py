"""/server founders."""

import pytest

CLAIMS = ["/fight start", "/campaign create name:Mine", "/campaign create name:Mine ruleset:sskiller"]


async def test_only_a_manager_sets_it_and_the_options_must_agree(table):
    assert "Manage Server" in (await table.step("eve: /server founders who:managers")).private
    assert (await table.step("admin: /server founders who:role")).refused
    assert (await table.step("admin: /server founders who:managers role:Staff")).refused
    assert not (await table.step("eve: /fight start")).refused


@pytest.mark.parametrize("who", ["managers", "role role:Staff"])
async def test_a_stranger_can_claim_no_channel(table, who):
    await table.play(f"eve: /campaign create name:Old\nadmin: /server founders who:{who}\n! restart\n! channel hall")
    for claim in [*CLAIMS, "/campaign link name:Old"]:
        step = await table.step(f"eve: {claim}")
        assert "may take a channel" in step.private
        assert not step.public
    await table.play("admin: /campaign create name:Term\n! channel general\neve: /fight start")


async def test_it_holds_for_one_server_and_can_be_taken_off(table):
    await table.play("admin: /server founders who:managers\n! server Elsewhere\neve: /fight start")
    await table.play("! server St. Trinians\neve: /fight start\n? refused")
    assert "before it was only members" in (await table.play("admin: /server founders who:anyone")).private
    await table.play("eve: /fight start")


async def test_the_members_of_the_role_may(table):
    await table.play("admin: /server founders who:role role:Members\neve: /fight start")
