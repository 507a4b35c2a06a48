"""Fights prepared in secret."""

import pytest

from bot.features.encounters import encounters
from bot.features.odds import fairness
from tests.support.villains import GAMES, GRUBB, in_both_games, quietly

TRINIANS = GAMES[0]


@in_both_games
async def test_it_opens_with_kept_npcs_templates_and_ready_made_enemies_as_they_then_are(table, game):
    await table.play(game.opening + "gm: /template save npc:Grubb name:Clerk")
    for npc in ("Grubb", "Grubb side:Ministry", "Clerk", f"{game.ready} count:2", game.ready):
        await quietly(table, f"gm: /encounter add name:Raid npc:{npc}")
    hurt = (await table.play(f"gm: /gm set character:Grubb {game.hurt}")).characters[GRUBB]
    step = await table.play("! restart\n! thread Gym\ngm: /fight start encounter:raid")
    assert step.fight["order"] == [GRUBB, "Clerk", *(f"{game.ready} {n}" for n in (1, 2, 3))]
    assert {key: step.characters[GRUBB][key] for key in hurt if hurt[key]} == {k: v for k, v in hurt.items() if v}
    assert "Raid" in step.public and "Side: Ministry · tactic: passive" in (await table.step("gm: /gm view")).private
    await table.play("! channel general")
    step = await table.step("gm: /fight start encounter:Raid")
    assert step.refused and "in another fight" in step.private and step.fight is None


async def test_several_of_a_kept_npc_are_unhurt_copies_and_she_stays_a_secret(table):
    await table.play(TRINIANS.opening + "gm: /gm set character:Grubb wound:trashed")
    step = await table.play("gm: /encounter add name:Raid npc:Grubb count:2\ngm: /fight start encounter:Raid name:Tea")
    assert [step.characters[name]["wound"] for name in step.fight["order"]] == ["none", "none"]
    assert step.fight["order"] == [f"{GRUBB} 1", f"{GRUBB} 2"] and "Raid" not in step.public
    assert "has not appeared" in (await table.step("gm: /npc list")).private


@in_both_games
async def test_each_change_is_undone_without_a_word(table, game):
    await table.play(game.opening)
    shown = []
    for line in (
        "add name:Raid npc:Grubb",
        f"add name:Raid npc:{game.ready}",
        "delete name:Raid npc:Grubb",
        "delete name:Raid",
    ):
        shown.append((await table.step("gm: /encounter show")).private)
        await quietly(table, f"gm: /encounter {line}")
    assert len(set(shown)) == 4
    for earlier in reversed(shown):
        await quietly(table, "gm: /gm undo")
        assert (await table.step("gm: /encounter show")).private == earlier


@pytest.mark.slow
@in_both_games
async def test_it_is_weighed_during_another_fight_and_enrols_nobody(table, game, monkeypatch):
    monkeypatch.setattr(fairness, "TIMES", 20)
    await table.play(f"{game.opening}bob: {game.create} name:Bea\ngm: /encounter add name:Raid npc:Grubb")
    await table.play("gm: /fight start\nalice: /fight join\nbob: /fight join\ngm: /fight join as:Grubb")
    before = await table.play("gm: /fight begin\ngm: /gm set character:Bea dead:true\n! thread Study\ngm: /npc list")
    step = await quietly(table, "gm: /fight fair encounter:Raid started-by:Morag")
    assert "against Morag as they stand. Left out, being down or not yet approved: Bea." in step.private
    assert "20 times" in step.private and "Morag starts it" in step.private
    assert (step.fight, step.characters, step.dice) == (None, before.characters, [])


async def test_what_it_needs_is_not_lost_in_silence(table):
    await table.play(TRINIANS.opening + "gm: /template save npc:Grubb name:Clerk")
    await table.play("gm: /encounter add name:Raid npc:Grubb\ngm: /encounter add name:Raid npc:Clerk")
    assert "wanted for Raid" in (await table.step("gm: /npc drop name:Grubb")).private
    step = await table.play("gm: /template delete name:Clerk\ngm: /encounter show name:Raid")
    assert "no longer exists" in step.private
    assert "Clerk is in Raid, but no longer exists" in (await table.step("gm: /fight start encounter:Raid")).private
    step = await table.play("gm: /encounter delete name:Raid npc:Clerk\ngm: /fight start encounter:Raid")
    assert step.fight["order"] == [GRUBB]


async def test_the_limits_and_bad_input(table, monkeypatch):
    monkeypatch.setattr(encounters, "MOST_ENCOUNTERS", 1)
    await table.play(f"{TRINIANS.opening}gm: /encounter add name:Raid npc:Bailiff count:{encounters.MOST_NPCS}")
    for line, cause in {
        "gm: /encounter add name:Raid npc:Grubb": "NPCs at most",
        "gm: /encounter add name:Picnic npc:Grubb": "encounters at most",
        "gm: /encounter add name:Raid npc:Morag": "I know no kept NPC",
        "gm: /fight start encounter:Picnic": "I know no encounter",
        "alice: /encounter add name:Raid npc:Bailiff": "Only a GM",
        "alice: /encounter delete name:Raid": "Only a GM",
        "alice: /fight start encounter:Raid": "Only a GM",
    }.items():
        step = await table.step(line)
        assert step.refused and cause in step.private and not step.public, line
