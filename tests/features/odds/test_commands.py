"""/odds and /fight fair, through the real command tree."""

import asyncio
from fractions import Fraction

import pytest

from bot.features.odds import fairness
from bot.features.odds.odds_report import percent
from bot.features.odds.rehearser import Script
from bot.referee.documents import raw
from rules.rehearsal import Start
from tests.features.odds.test_rehearsal import pair
from tests.support.standin.records import until

pytestmark = pytest.mark.slow

LOBBY = """
    gm: /fight start pace:book
    alice: /character create name:Morag team-sports:3 biology:1 weapon:"hockey stick"
    alice: /fight join
    gm: /npc add name:Thug team-sports:1 track-and-field:2
"""
OUTING = """
    gm: /campaign create name:Outing ruleset:sskiller
    gm: /fight start
    alice: /hero create name:Hilda skill:12 row:9 weapon:sword magic:11
    alice: /fight join
    gm: /monster add name:Troll skill:10 row:8 hide:5
"""


@pytest.fixture
def workers(monkeypatch):
    """Real workers, which play fewer fights."""
    spawned, spawn = [], fairness._spawn
    monkeypatch.setattr(fairness, "TIMES", 30)
    monkeypatch.setattr(fairness, "_spawn", lambda: spawned.append(spawn()) or spawned[-1])
    return spawned


def test_only_what_is_certain_shows_as_nothing_or_everything():
    chances = [0, Fraction(1, 10**9), Fraction(1, 2000), Fraction(1, 16), Fraction(2, 3), Fraction(9996, 10**4), 1]
    assert [percent(Fraction(c)) for c in chances] == ["0.0", "<0.1", "0.1", "6.3", "66.7", ">99.9", "100.0"]


async def test_a_player_must_suppose_what_the_gm_knows(table):
    await table.play(LOBBY)
    hers, supposed = await table.step("alice: /odds"), await table.step("alice: /odds their-dice:3")
    gms = await table.step("gm: /odds target:Thug")
    assert "You have not seen it defend" in hers.private and not hers.public and not hers.dice
    assert "against a dodge of 3 dice" in gms.private
    assert "0   55.6   7.8  14.8  21.8" in gms.private and "0   55.6   7.8  14.8  21.8" in supposed.private


async def test_with_no_options_it_answers_for_the_moment(table):
    await table.play("gm: /fight start pace:book\nalice: /character create name:Morag cdt:2 weapon:bottle")
    assert "Morag: roll CDT" in (await table.step("alice: /odds")).private
    await table.play("alice: /fight join\ngm: /npc add name:Thug count:2\ngm: /fight begin jump:true")
    assert "Morag: attack Thug 1" in (await table.step("alice: /odds")).private
    assert "Thug 1: attack Morag" in (await table.step("gm: /odds target:Morag")).private
    await table.play("! dice 6\nalice: /declare-intent action:hold")
    for who in ("alice", "gm"):
        said = (await table.step(f"{who}: /odds")).private
        assert "Morag: defend against Thug 1's 1 success" in said and "Dodge: 1 die" in said and "Parry: 1 die" in said


async def test_a_hurt_friend_is_taken_for_a_patient(table):
    await table.play(LOBBY + "bob: /character create name:Enid\nbob: /fight join")
    assert "Morag: attack Enid" in (await table.step("alice: /odds target:Enid")).private
    await table.play("gm: /gm set character:Enid wound:trashed")
    for line in ("alice: /odds target:Enid", "alice: /odds of:heal"):
        said = (await table.step(line)).private
        assert "give Enid first aid" in said and "0   55.6  44.4" in said


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("alice: /odds as:Thug", "not your character"),
        ("bob: /odds", "/fight join|/character create"),
        ("alice: /odds target:Nobody", "Thug"),
        ("alice: /odds weapon:pistol", "hockey stick"),
        ("alice: /odds their-armour:2", "their-dice"),
        ("alice: /odds skill:cdt difficulty:9", "2 to 6"),
        ("alice: /odds skill:cdt target:Thug", "no target"),
        ("alice: /odds of:attack target:Morag", "another target"),
        ("alice: /odds of:defence target:Morag", "another target"),
        ("alice: /fight fair", "Only a GM"),
        ("gm: /fight fair surprised:Thug", "started-by"),
    ],
)
async def test_a_question_that_has_no_answer_is_refused_with_advice(table, workers, line, advice):
    await table.play(LOBBY)
    step = await table.step(line)
    assert step.refused and not step.public and not workers
    assert any(words in step.private for words in advice.split("|")), step.private


async def test_sskiller_keeps_a_monsters_numbers_for_the_gm(table):
    await table.play(OUTING)
    assert "Armour      0     1     2     3" in (await table.step("alice: /odds")).private
    assert "Armour      5\n" in (await table.step("gm: /odds target:Troll")).private
    assert "row 6 against armour 0" in (await table.step("alice: /odds of:defence")).private
    assert "row 8 against armour 0" in (await table.step("gm: /odds of:defence as:Hilda")).private
    assert "Stunned  98.1" in (await table.step('alice: /odds spell:"Stun Bolt"')).private


async def test_a_name_cannot_break_out_of_the_tables(table, workers):
    await table.play(LOBBY + 'gm: /npc add name:"```@everyone" side:"```x"')
    assert (await table.step('alice: /odds target:"```@everyone"')).private.count("```") == 4
    assert "```" not in (await table.step("gm: /fight fair")).private


@pytest.mark.parametrize("set_up", [LOBBY, OUTING], ids=["trinians", "sskiller"])
async def test_a_rehearsal_is_private_and_leaves_no_worker(table, workers, set_up):
    before = await table.play(set_up)
    step = await table.step("gm: /fight fair")
    assert "I played it 30 times." in step.private and "95% margin" in step.private
    assert (step.public, step.dice, step.fight, step.characters) == ("", [], before.fight, before.characters)
    assert [worker.returncode for worker in workers] == [0]


async def test_a_rehearsal_takes_nothing_from_the_real_dice(table, workers):
    await table.play(LOBBY)
    luck = table.bot.referee.random_source.random.getstate()
    await table.play("gm: /fight fair\nalice: /odds")
    assert table.bot.referee.random_source.random.getstate() == luck


async def test_the_lobby_offers_it_until_the_fight_begins(table, workers):
    await table.play(LOBBY)
    assert "Victory" in (await table.play("gm: [Add an enemy]\ngm: [Is it fair?]")).private
    assert "Victory" in (await table.play("gm: [Begin]\ngm: [Is it fair?]")).private
    await table.play("gm: [Begin]\ngm: [The enemy started it]")
    step = await table.step("gm: /fight fair")
    assert step.refused and "/odds" in step.private


async def test_a_server_has_one_rehearsal_at_a_time(table, workers):
    await table.play(LOBBY)
    step = await table.together("gm: /fight fair", "gm: /fight fair jump:true")
    assert "Victory" in step.private and "Ask again" in step.private and len(workers) == 1
    assert not (await table.step("gm: /fight fair")).refused


async def test_a_fight_too_big_to_play_even_once_says_so(table, monkeypatch):
    monkeypatch.setattr(fairness, "CPU_SECONDS", 0.0)
    await table.play(LOBBY)
    step = await table.step("gm: /fight fair")
    assert step.refused and "fewer combatants" in step.private


async def test_a_worker_is_ended_when_the_bot_stops_waiting_for_it(workers):
    script = Script("trinians", raw(pair().fight), {}, {}, Start(), 10**9, 60, 60)
    waiting = asyncio.create_task(fairness.in_a_worker(script))
    await until(lambda: workers, "a worker")
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
    await until(lambda: workers[0].poll() is not None, "its end")
    assert workers[0].returncode != 0


@pytest.mark.parametrize(("opening", "figures"), [(LOBBY, "3 dice (Stealth, +2 modifier)"), (OUTING, "20, 10, 5")])
async def test_the_odds_of_a_roll_take_what_the_roll_takes(table, opening, figures):
    shown = (await table.play(f"{opening}alice: /odds skill:Stealth modifier:2")).private
    assert "Stealth, untrained" in shown and figures in shown
    assert (await table.step("alice: /odds skill:Stealth modifier:99")).refused
