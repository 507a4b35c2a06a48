"""Whatever people do, through the real commands and a real database, in every game."""

import asyncio
import json
import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from bot.referee import patches
from bot.referee.documents import CharacterRecord, Undo, decode
from bot.referee.fight_record import FightRecord
from bot.store.database import Database
from bot.voice.markup import MESSAGE, length
from rules.games import GAMES
from tests.support.monkey import Monkey

pytestmark = pytest.mark.slow

STEPS = 45
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
several = settings(max_examples=max(1, settings().max_examples // 7))


def play(game, seed, step):
    async def run(folder):
        database = await Database(str(Path(folder) / "game.db")).open()
        monkey = Monkey(database, random.Random(seed))
        try:
            await monkey.set_up(game)
            for _ in range(STEPS):
                await step(monkey)
        finally:
            note(monkey.story[-12:])
            await database.close()

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(folder))


def the_game(dump):
    """All that undo restores. Who is asked follows from it, and from who has looked in since."""
    fights = {row.id: json.loads(row.state) for row in dump["fights"]}
    for state in fights.values():
        state.pop("drift", None)
        for derived in ("heard", "asks", "gated"):
            state["fight"].pop(derived, None)
    return [row.body for row in dump["campaigns"]], {row.id: row.body for row in dump["characters"]}, fights


def check_valid(game, dump, posts):
    fighting = {row.id for row in dump["characters"] if decode(row.body, CharacterRecord).fighting_in}
    live = [(row, FightRecord.of(row, game)) for row in dump["fights"] if row.live]
    assert len(live) <= 1
    cast = {row.id for row in dump["characters"] if not decode(row.body, CharacterRecord).retired}
    present = [c for _, record in live for c in record.fight.present]
    assert fighting == {c.id for c in present if c.id in cast or not c.sheet.is_npc}
    for row, record in live:
        assert [seed.shown for seed in record.bookkeeping.seeds].count(False) == 1
        if record.fight.under_way and not record.fight.paused:
            assert record.fight.asks, "a fight waits for something"
            assert (row.due_at is not None) or record.deadline is None, "and that has a deadline"
    for post in posts:
        ids = [button.id.custom_id for row in post.rows for button in row]
        assert length(post.text) <= MESSAGE - 30
        assert len(post.rows) <= 5
        assert all(0 < len(row) <= 5 for row in post.rows)
        assert len(set(ids)) == len(ids)
        assert all(len(custom_id) <= 85 for custom_id in ids)


@every_game
@several
@given(seed=st.integers(0, 10**6))
def test_the_state_stays_valid_and_a_refusal_changes_nothing(game, seed):
    async def step(monkey):
        before = await monkey.dump()
        reply = await monkey.anything()
        after = await monkey.dump()
        check_valid(game, after, monkey.posts)
        if reply.refused:
            assert (after, monkey.posts) == (before, [])

    play(game, seed, step)


@every_game
@several
@given(seed=st.integers(0, 10**6))
def test_any_command_followed_by_undo_gives_back_the_game_as_it_was(game, seed):
    async def step(monkey):
        before = await monkey.dump()
        await monkey.anything()
        after = await monkey.dump()
        # Opening a fight is the floor for undo, erasing a campaign is final, and undo itself cannot be undone.
        new = after["records"][len(before["records"]) :]
        if len(after["fights"]) != len(before["fights"]) or any('Undone"' in record.events for record in new):
            return
        if the_game(after) != the_game(before) and monkey.random.random() < 0.5:
            gm = json.loads(after["campaigns"][0].staff)["gms"][0]
            assert not (await monkey.command(gm, "gm undo")).refused
            undone = await monkey.dump()
            assert the_game(undone) == the_game(before)
            check_valid(game, undone, monkey.posts)

    play(game, seed, step)


@every_game
@several
@given(seed=st.integers(0, 10**6))
def test_the_stored_patches_lead_back_to_the_fight_as_it_was_before_every_step(game, seed):
    states = {}

    async def step(monkey):
        before = await monkey.dump()
        await monkey.anything()
        after = await monkey.dump()
        for record in after["records"][len(before["records"]) :]:
            states[record.id] = next((row.state for row in before["fights"] if row.latest_in), None)
        for row in (row for row in after["fights"] if row.latest_in):
            pieces = patches.applied(patches.of_state(row.state), FightRecord.of(row, game).drift)
            for record in (record for record in reversed(after["records"]) if record.undo and record.id in states):
                steps = Undo.unpacked(record.undo)
                pieces = steps.state_before(pieces)
                assert not steps.changes_fight or pieces == patches.of_state(states[record.id])
                pieces = patches.applied(pieces, steps.drift)

    play(game, seed, step)
