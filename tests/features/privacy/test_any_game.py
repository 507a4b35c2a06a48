"""Whatever has been played, a forgotten member is nowhere in the file, the others' words are, and play goes on."""

import json
import random
from itertools import count

import pytest

from bot.features.privacy import export, forgetting
from bot.store.database import Database
from rules.games import GAMES
from tests.referee.test_any_commands import check_valid
from tests.support import monkey as monkeys
from tests.support.traces import traces

pytestmark = pytest.mark.slow

GM, MORAG, *OTHERS = (123_456_789_012_345_670 + n for n in range(4))
STEPS = 70


class Writer(monkeys.Monkey):
    """It signs words onto every command that takes them, and leaves its posts unsent."""

    keeps_posts = True

    def __init__(self, database, random):
        super().__init__(database, random)
        self.serial = count()

    async def command(self, user, command, /, **options):
        if command == "campaign delete":
            command = "campaign show"
        if any(parameter.name == "text" for parameter in monkeys.COMMANDS[command].parameters):
            options["text"] = f"*Words*{next(self.serial)} by{user % 10}x\nand by{user % 10}x for <@{MORAG}>"
        return await super().command(user, command, **options)

    async def anything(self):
        if self.random.random() < 0.85:
            return await super().anything()
        user, command = self.random.choice([(GM, "gm undo"), (GM, "gm say"), (MORAG, "say"), (OTHERS[0], "say")])
        return await self.command(user, command)


@pytest.mark.parametrize("her", [MORAG, GM], ids=["player", "gm"])
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("seed", range(3))
async def test_she_is_nowhere(tmp_path, monkeypatch, game, her, seed):
    monkeypatch.setattr(monkeys, "GM", GM)
    monkeypatch.setattr(monkeys, "PLAYERS", dict(zip([MORAG, *OTHERS], monkeys.PLAYERS.values(), strict=True)))
    file, hers = tmp_path / "game.db", [f"by{her % 10}x", f"_{her % 1000}"]
    async with await Database(str(file)).open() as database:
        monkey = Writer(database, random.Random(f"{seed} {her}"))
        await monkey.set_up(game)
        for _ in range(STEPS):
            await monkey.anything()
        await monkey.command(her, "say", as_="Matron" if her == GM else None)
        assert str(her) in traces(file, her)
        others = [user for user in (GM, MORAG, *OTHERS) if user != her]
        theirs = [await words_of(monkey, user, her) for user in others]

        await forgetting.forget(monkey.referee, [monkeys.GUILD], her)
        assert traces(file, her, *hers) == []
        for user, before in zip(others, theirs, strict=True):
            assert await words_of(monkey, user, her) >= before
        for _ in range(STEPS // 3):
            await monkey.anything()
            check_valid(game, await monkey.dump(), monkey.posts)


async def words_of(monkey, user, her):
    """The opening of all that this member has had posted, but for whispers to her."""
    reply = await export.export(monkey.referee, monkeys.GUILD, user)
    words = (one for campaign in json.loads(reply.files["my-data.json"])["campaigns"] for one in campaign["words"])
    return {one["text"].split()[0] for one in words if one.get("whispered-to") != str(her)}
