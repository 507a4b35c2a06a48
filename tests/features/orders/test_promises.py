"""Two promises, under random commands in every game: no word is lost, and the picker gives what it shows."""

import random
from functools import partial

import pytest

from bot.app import APP
from bot.referee.fight_record import FightRecord
from bot.store.database import Database
from rules.games import GAMES
from tests.support.monkey import GM, NAMES, PLAYERS, Monkey

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)]

PICKS = 5


class Writer(Monkey):
    """It remembers who gave the latest command, and what she was told."""

    async def do(self, user, work, *, reads=False):
        self.caller, self.reply = user, await super().do(user, work, reads=reads)
        return self.reply

    async def press(self, user, pressed):
        route = APP.routes[pressed.action]
        return await self.do(user, partial(route.work, pressed=pressed, answers={}), reads=route.reads)

    async def record(self, game):
        return next((FightRecord.of(row, game) for row in (await self.dump())["fights"] if row.live), None)


@pytest.fixture
async def database(tmp_path):
    opened = await Database(str(tmp_path / "game.db")).open()
    yield opened
    await opened.close()


async def upset(monkey):
    """Something that is likely to take an order away."""
    name = monkey.random.choice(NAMES)
    command, options = monkey.random.choice(
        [
            *[("gm undo", {}), ("gm rewind", {"character": name}), ("gm skip", {}), ("gm resume", {})] * 3,
            ("gm rewind", {"character": name, "round": 1}),
            ("gm remove", {"character": name}),
            ("gm hazard", {"character": name}),
            ("fight end", {}),
        ]
    )
    await monkey.command(GM, command, **options)


@pytest.mark.parametrize("seed", range(4))
async def test_accepted_prose_is_posted_or_waiting_or_replaced_by_its_author_or_hers_to_read(database, game, seed):
    monkey = Writer(database, chance := random.Random(seed))
    await monkey.set_up(game)
    # The author of each piece of prose that was waiting, and the character that it was for.
    owed, accepted = {}, 0
    for number in range(70):
        if not (record := await monkey.record(game)):
            await monkey.command(GM, "gm undo")
            continue
        if (roll := chance.random()) < 0.55:
            actor = chance.choice(record.fight.combatants)
            user, words = chance.choice([actor.sheet.player or GM] * 4 + [GM]), f"prose{number}x"
            order = chance.choice([{"action": "attack", "target": chance.choice(NAMES)}, {"action": "other"}] * 2)
            text = {"text": words} if roll < 0.45 else {}
            if not (await monkey.command(user, "declare-intent", as_=actor.name, **order, **text)).refused and text:
                owed = {old: whose for old, whose in owed.items() if whose != (user, actor.id)}
                owed[words], accepted = (user, actor.id), accepted + 1
        else:
            await upset(monkey)

        caller, reply, posts = monkey.caller, monkey.reply, monkey.posts
        record = await monkey.record(game)
        waiting = {
            o.text: c.id for c in (record.fight.combatants if record else []) for o in (c.order, c.next_order) if o
        }
        for words, (author, _) in list(owed.items()):
            if words in waiting:
                continue
            del owed[words]
            seen = [post.flattened for post in posts] + [reply.text] * (caller == author)
            for button in (b for post in posts for row in post.rows for b in row if b.label == "Read my words"):
                seen.append((await monkey.press(author, button.id)).text)
            assert words in "".join(seen), monkey.story[-5:]
    assert accepted >= 5


def buttons_of(reply):
    return [button for row in reply.rows for button in row]


@pytest.mark.parametrize(("pace", "seed"), [("brisk", 0), ("book", 0), ("book", 1)])
async def test_the_picker_gives_the_order_that_it_shows(database, game, pace, seed):
    monkey = Writer(database, chance := random.Random(seed))
    await monkey.set_up(game)
    await monkey.command(GM, "gm pace", pace=pace)
    given = 0
    for _ in range(200):
        if given == PICKS:
            break
        if not (record := await monkey.record(game)):
            await monkey.command(GM, "gm undo")
            continue
        asked = [record.fight[ask.who].sheet.player for ask in record.fight.asks if ask.who and not ask.gm]
        user, roll = chance.choice([*PLAYERS, *asked * 4]), chance.random()
        if not any(ask.kind in ("order", "act") and not ask.gm for ask in record.fight.asks):
            await monkey.command(GM, "gm skip" if record.fight.under_way else "fight begin")
            continue
        if roll < 0.8:
            terms = {"weapon": chance.choice([None, "unarmed"]), "willpower": chance.choice([None, 1, 1])}
            await monkey.command(user, "declare-intent", action="attack", target=chance.choice(NAMES[3:]), **terms)
            record = await monkey.record(game) or record
        picker = await monkey.press(user, record.at.then("attack"))
        for _ in range(chance.randrange(4)):
            if switches := [button for button in buttons_of(picker) if button.id.action == "attack"]:
                # The first is 0 WP, which is the likeliest to be mistaken for no choice at all.
                picker = await monkey.press(user, chance.choice([switches[0], chance.choice(switches)]).id)
        if not (targets := [button for button in buttons_of(picker) if button.id.action == "strike"]):
            continue
        lit = [button.label for button in buttons_of(picker) if button.style == "success"]
        receipt = await monkey.press(user, (target := chance.choice(targets)).id)
        assert not receipt.refused, receipt.text
        if not (after := await monkey.record(game)):
            continue
        actor = after.fight[target.id.args[0]]
        if not (order := actor.last_order if "has come" in receipt.text else actor.order) or game.is_down(actor.sheet):
            continue
        given += 1
        assert after.fight[order.target].name == target.label
        assert order.weapon in lit and f"attacks ({order.weapon}" in picker.text
        assert [label for label in lit if label.endswith(" WP")] in ([f"{order.willpower or 0} WP"], [])
        assert not order.willpower or f"{order.willpower} WP" in picker.text
        if keep := actor.sheet.standing.keep:
            assert "Every round" in lit and bool(keep.until_severity) == ("Until hurt" in lit)
            assert (keep.weapon, keep.willpower) == (order.weapon, order.willpower)
        elif "has come" not in receipt.text and after.fight.round == record.fight.round and not actor.declared:
            assert "Every round" not in lit or game.is_down(after.fight[order.target].sheet)
    assert given == PICKS
