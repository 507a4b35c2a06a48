import copy
import hashlib
import hmac
import random
import re
from collections import Counter
from itertools import count, pairwise
from pathlib import Path

import msgspec
import pytest
from hypothesis import settings

from bot.app import APP
from bot.features.history.transcript.model import Transcript
from bot.features.history.transcript.rolls import showings
from bot.features.history.verify_dice import Audit, Fault
from bot.referee import dice, play_on
from rules.dice import Roll
from rules.refusal import Refused
from tests.rules import test_properties as any_commands
from tests.support import rules_table
from tests.support.exports import LOBBIES, ROUND, begin, document, play_at_random, rolls_in, verify

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[3] / "docs" / "formats" / "dice.md").read_text(encoding="utf-8")


def by_the_manual():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    return names["roll"]


def test_every_face_has_an_equal_share_of_the_bytes_that_are_used(monkeypatch):
    every_byte = bytes(reversed(range(256)))
    blocks = iter(every_byte[start : start + 32] for start in range(0, 256, 32))
    monkeypatch.setattr(hmac, "digest", lambda *_: next(blocks))
    assert Counter(dice.Seed("any").faces(0, 252)) == dict.fromkeys(range(1, 7), 42)


def test_pairs_of_faces_from_a_real_seed_are_even():
    seed = dice.RandomSource(1).new_seed("")
    faces = [face for counter in range(24_000) for face in seed.faces(counter, 3)]
    pairs = Counter(zip(faces[::2], faces[1::2], strict=True))
    # With 35 degrees of freedom, fair dice pass 66.6 once in a thousand times.
    assert len(pairs) == 36 and sum((seen - 1000) ** 2 / 1000 for seen in pairs.values()) < 66.6


def test_the_manuals_example_and_its_code_are_right():
    seed, sealed = re.findall(r"`([0-9a-f]{64})`", MANUAL)[:2]
    assert dice.Seed(seed).hash == sealed
    assert f"`{' '.join(map(str, dice.Seed(seed).faces(0, 4)))}`" in MANUAL
    assert all(by_the_manual()(seed, 7, size) == dice.Seed(seed).faces(7, size) for size in range(1, 70))
    assert all(by_the_manual()(seed, 7, 50, sides) == dice.Seed(seed).faces(7, 50, sides) for sides in range(2, 101))


@pytest.mark.parametrize("game", LOBBIES)
async def test_the_dice_thrown_follow_from_what_was_posted(table, game):
    await begin(table, game)
    thrown = (await table.play(ROUND)).dice
    await table.play("gm: /fight end")
    sealed, seed = re.findall(r"\b[0-9a-f]{64}\b", "\n".join(message.text for message in table.messages()))
    assert hashlib.sha256(seed.encode()).hexdigest() == sealed
    sizes = [len(roll["faces"]) for roll in rolls_in(await document(table))]
    derived = [face for counter, size in enumerate(sizes) for face in by_the_manual()(seed, counter, size)]
    assert thrown and derived[-len(thrown) :] == thrown


@pytest.mark.parametrize("game", LOBBIES)
async def test_a_command_refused_after_it_has_rolled_uses_no_counter(table, tmp_path, monkeypatch, game):
    await begin(table, game)
    await table.play('alice: /attack target:"Thug 1"')
    before, rolled = (await document(table))["seals"], []

    def refuse(ctx, record):
        rolled.extend(ctx.dice.faces)
        raise Refused("Not today.")

    assert (await table.step("bob: /attack target:Nobody")).refused
    with monkeypatch.context() as patch:
        patch.setattr(play_on, "_seal_or_unseal", refuse)
        assert (await table.step('bob: /attack target:"Thug 2"')).refused
    assert rolled and (await document(table))["seals"] == before
    assert (await table.step('bob: /attack target:"Thug 2"')).dice == rolled
    await table.play("gm: /fight end")
    assert verify(tmp_path, await document(table)).exit_code == 0


@pytest.mark.parametrize("game", LOBBIES)
@pytest.mark.parametrize("back", ["gm: /gm undo", "gm: /gm rewind character:Morag\ngm: /gm resume"])
async def test_a_shown_seed_is_never_used_again(table, tmp_path, game, back):
    await begin(table, game)
    await table.play(ROUND + "gm: /fight end")
    ended = await document(table)
    await table.play(f"{back}\n! restart\ngm: /gm skip\ngm: /gm undo\ngm: /gm skip")
    await table.step("gm: /fight end")
    fight = await document(table)
    old, new = fight["seals"][:2]
    assert old == ended["seals"][0] and new["seed"] != old["seed"]
    since = rolls_in(fight["entries"][len(ended["entries"]) :])
    assert since and old["hash"][:12] not in {roll["seed"] for roll in since}
    assert verify(tmp_path, fight).exit_code == 0


def tamperings(fight):
    """Changes the fight in one way at a time. Gives what was done, and the counter to blame where that is certain."""
    rolls = [roll for roll in rolls_in(fight) if "seed" in roll]
    times = Counter((roll["seed"], roll["counter"]) for roll in rolls)
    for roll in rolls:
        was, faces = dict(roll), roll["faces"]
        blamed = was["counter"] if times[was["seed"], was["counter"]] == 1 else None
        for how, forged, counter in [
            ("altered", was | {"faces": [*faces[:-1], faces[-1] % 6 + 1]}, was["counter"]),
            ("a die fewer", was | {"faces": faces[:-1]}, None),
            ("a die more", was | {"faces": [*faces, 6]}, None),
            ("renumbered", was | {"counter": was["counter"] + 1}, None),
            ("another seal", was | {"seed": "0" * 12}, None),
            ("flagged", was | {"scripted": True}, was["counter"]),
            ("relabelled", {"faces": faces, "scripted": True}, blamed),
            ("unlabelled and altered", {"faces": [6] * len(faces)}, blamed),
        ]:
            roll.clear()
            roll.update(forged)
            yield how, counter
        roll.clear()
        roll.update(was)
    once = [roll for roll in rolls if times[roll["seed"], roll["counter"]] == 1]
    for one, other in pairwise(once):
        first, second = dict(one), dict(other)
        one.update(second), other.update(first)
        yield "swapped", None
        one.update(first), other.update(second)
    entries = fight["entries"]
    for place, entry in enumerate(entries):
        own = [roll["counter"] for roll in rolls_in(entry) if roll in once]
        if own or entry["event"]["event"] in ("Sealed", "Unsealed"):
            fight["entries"] = entries[:place] + entries[place + 1 :]
            yield "dropped", None
            fight["entries"] = [*entries[: place + 1], copy.deepcopy(entry), *entries[place + 1 :]]
            yield "doubled", None
    fight["entries"] = entries


@pytest.mark.parametrize("game", LOBBIES)
@pytest.mark.parametrize("seed", range(max(4, settings.default.max_examples // 100)))
async def test_every_fight_played_verifies_and_any_single_tampering_is_caught(table, tmp_path, game, seed):
    """The quick profile tries a sample of the tamperings; the thorough one tries them all, on more fights."""
    await play_at_random(table, game, seed)
    fight = await document(table)
    result = verify(tmp_path, fight)
    assert result.exit_code == 0, result.output
    tried, choose = set(), random.Random(seed)
    share = settings.default.max_examples / len(rolls_in(fight)) / 5
    for how, counter in tamperings(fight):
        if how in tried and choose.random() > share:
            continue
        with pytest.raises(Fault) as caught:
            Audit(msgspec.convert(fight, Transcript, strict=False), APP.catalogue).check()
            pytest.fail(f"A roll was {how}, and nothing was said")
        assert counter is None or str(caught.value).startswith(f"Roll {counter} of"), how
        tried.add(how)
    assert len(tried) == 11


@pytest.mark.parametrize("game", LOBBIES)
def test_every_kind_of_action_shows_its_rolls_in_the_order_that_verify_expects(monkeypatch, game):
    """The rules' own random player reaches spells, rituals and chains of steps."""
    counters, kinds = count(), set()

    class NumberedDice(rules_table.SeededDice):
        def roll(self, size):
            return Roll(super().roll(size).faces, counter=next(counters))

    monkeypatch.setattr(any_commands, "note", lambda _: None)
    monkeypatch.setattr(
        any_commands, "run", lambda table, change, seed, heard: table.step(change, NumberedDice(seed), heard=heard)
    )
    for seed in range(settings.default.max_examples):
        first = {}
        for table in any_commands.played(game, seed, range(80)):
            for shown in (shown for event in table.scene.events for shown in showings(event)):
                kinds.add(type(shown.event))
                if shown.roll.counter in first:
                    earlier = first[shown.roll.counter]
                    assert earlier.field == shown.field, shown
                    assert APP.catalogue.shows_roll_again[game](earlier.event, shown.event, shown.field), shown
                else:
                    assert shown.roll.counter > max(first, default=-1), shown
                    first[shown.roll.counter] = shown
    assert len(kinds) >= 5, "The random player reached too few kinds of roll"
