"""A typed name means one person, through the real commands."""

import pytest

from bot.referee import naming
from bot.referee.referee import own_request
from rules import names
from rules.refusal import Refused

pytestmark = pytest.mark.slow

GAMES = {
    "trinians": ("/character create", "/npc add"),
    "sskiller": ("/hero create skill:11 row:6", "/monster add skill:9 row:4"),
}


async def open_fight(table, game="trinians"):
    create, add = GAMES[game]
    await table.play(f"""
        gm: /campaign create name:Term ruleset:{game}
        gm: /fight start
        alice: {create} name:Morag
        alice: /fight join
        bob: {create} name:Dan
        gm: {add} name:Guard count:10 tactic:passive
        gm: {add} name:Daniel tactic:passive
        gm: /fight begin
    """)


async def refusal(table, line):
    step = await table.step(line)
    assert step.refused, line
    assert not step.public
    return step.private


@pytest.mark.parametrize("game", GAMES)
async def test_the_name_of_someone_who_has_gone_passes_to_nobody(table, game):
    await open_fight(table, game)
    await table.play('gm: /gm remove character:"Guard 1"\n! restart')
    for line in (
        'gm: /gm remove character:"Guard 1"',
        'alice: /attack target:"guard 1."',
        'gm: /attack as:"Guard 1" target:Morag',
        'gm: /gm pass-time span:day who:"Guard 1"',
        'gm: /fight end winner:"Guard 1"',
    ):
        assert "Guard 1 was removed" in await refusal(table, line)
    assert "Dan is not in this fight" in await refusal(table, "alice: /attack target:Dan")
    await table.play("bob: /character retire")
    for line in ("alice: /attack target:Dan", "gm: /gm remove character:Dan", "bob: /character show name:Dan"):
        assert "Dan has been retired" in await refusal(table, line)
    await table.play('gm: /gm undo\ngm: /gm undo\nalice: /attack target:"Guard 1"')


async def test_a_reused_name_means_its_present_bearer(table):
    await open_fight(table)
    await table.play('gm: /gm remove character:"Guard 2"\ngm: /npc add name:"Guard 2"')

    async def look(ctx):
        return [c.removed for c in naming.ever_in_fight(ctx, "guard 2")]

    request = own_request(table.guild_id, table.channel_id, table.channel_id)
    assert await table.call(table.bot.referee.query(request, look)) == [False, True]
    await table.play('gm: /gm remove character:"Guard 2"')
    assert await table.call(table.bot.referee.query(request, look)) == [True, True]


async def test_a_mention_means_her_character(table):
    await open_fight(table)
    alice, bob, cat = (f"<@{table.user_id(who)}>" for who in ("alice", "bob", "cat"))
    await table.play("alice: /character create name:Spare")
    assert (await table.play(f"gm: /gm set character:{alice} slaps:1")).characters["Morag"]["slaps"] == 1
    assert [c.value for c in await table.autocomplete("gm", "gm set", "character", bob)] == ["Dan"]
    assert "plays no character" in await refusal(table, f"gm: /gm set character:{cat} slaps:1")
    assert "not your character" in await refusal(table, f"bob: /attack as:{alice} target:Daniel")
    await table.play(f"gm: /fight end winner:{alice}")
    assert "plays Morag and Spare" in await refusal(table, f'gm: /gm pass-time span:day who:"{bob} {alice}"')


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Mr Snout", "Mr. Snout"),
        ("Dr. Crippen", "Dr Cr"),
        ('Basher "Tiny" Hall', "Basher “Tiny” Hall"),
        ("Basher “Tiny” Hall", "tiny hall"),
        ("Basher 'Tiny' Hall", '"Tiny"'),
        ("\u2620\ufe0f Jolly", "\u2620 Jolly"),
        ("\u2620", "\u2620\ufe0f"),
        ("The Very Reverend Snout", "very reverend"),
        ("???", "??"),
    ],
)
async def test_punctuation_hides_no_name_from_a_command_or_from_autocomplete(table, name, typed):
    await table.play("gm: /fight start\ngm: /npc add name:Thug")
    await table.slash("gm", "npc add", name=name)
    assert [c.value for c in await table.autocomplete("gm", "gm remove", "character", typed)] == [name]
    assert (await table.slash("gm", "gm set", character=typed, slaps=1)).characters[name]["slaps"] == 1


def test_names_that_differ_only_in_punctuation_are_each_reached():
    register = ["Mr Snout", "Mr. Snout", "\u2620", "\u2620\ufe0f", "Orc 1.5", "Orc 15", "?", "!"]
    assert [names.pick(name, register, str, "foe") for name in register] == register


def test_half_a_number_is_no_match_and_a_comma_still_parts_two_names():
    with pytest.raises(Refused, match="know no"):
        names.pick("Guard 1", ["Guard 10"], str, "foe")
    assert names.pick("Guard 1", ["Guard 1 2"], str, "foe") == "Guard 1 2"
    assert names.pick_each("Ann, Marie", ["Ann", "Marie", "Ann-Marie"], str.strip, str) == ["Ann", "Marie"]


async def test_a_campaign_takes_another_case_of_its_own_name_but_not_of_anothers(table):
    await table.play("gm: /campaign create name:Hols\n! channel hall\ngm: /campaign create name:term")
    assert "now called Term" in (await table.play("gm: /campaign rename name:Term")).public
    assert "called Hols" in await refusal(table, "gm: /campaign rename name:HOLS")
    assert "already" in await refusal(table, "gm: /campaign rename name:Term")


@pytest.mark.parametrize("game", GAMES)
async def test_a_former_name_is_not_short_for_anothers(table, game):
    await open_fight(table, game)
    edit = GAMES[game][0].split()[0] + " edit"
    await table.play(f'bob: {edit} name:Robert\ngm: {edit} as:"Guard 2" name:Sergeant')
    assert "Dan is now called Robert" in (await table.step("alice: /attack target:dan")).private
    assert "Guard 2 has been renamed" in (await table.step('alice: /attack target:"Guard 2"')).private
    await table.play(f"alice: {edit} name:Moragh\ngm: /character show name:Morag")
    step = await table.play(f"cat: {GAMES[game][0]} name:Dan\ncat: /character show name:Dan")
    assert "Robert" not in step.private


async def test_a_deleted_templates_name_is_not_short_for_anothers(table):
    await open_fight(table)
    await table.play("gm: /template save npc:Daniel\ngm: /template save npc:Daniel name:Dan")
    await table.play("gm: /template delete name:Dan")
    for command in ("delete", "use"):
        step = await table.step(f"gm: /template {command} name:dan")
        assert step.refused and "Dan was deleted" in step.private
    step = await table.play("gm: /template save npc:Daniel name:Dan\ngm: /template delete name:dan")
    assert "**Dan** is deleted" in step.private
