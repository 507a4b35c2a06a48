"""Fights to read back, and ways to get at their records."""

import json
import random

from typer.testing import CliRunner

from bot.cli import app

LOBBIES = {
    "trinians": """
        gm: /fight start name:"Tuck Shop" deadline:1h
        alice: /character create name:Morag team-sports:3 weapon:"hockey stick"
        bob: /character create name:Prue team-sports:2
        alice: /fight join
        bob: /fight join
        gm: /npc add name:Thug count:3 team-sports:2 weapon:"cosh (blade)"
    """,
    "sskiller": """
        gm: /campaign create name:Wilds ruleset:sskiller
        gm: /fight start name:"Tuck Shop" deadline:1h
        alice: /hero create name:Morag skill:12 row:4 armour:3
        bob: /hero create name:Prue skill:9 row:3 armour:3
        alice: /fight join
        bob: /fight join
        gm: /monster add name:Thug count:3 skill:9 row:2 armour:3 hero:true weapon:cosh
    """,
}
ROUND = """
    alice: /attack target:"Thug 1"
    bob: /attack target:"Thug 2"
"""
_OPTIONS = {
    "trinians": ["gm: /gm pace single-defence:true", "gm: /gm pace pace:book"],
    "sskiller": ["gm: /campaign house-rule rule:mishaps value:ask", "gm: /gm pace pace:book"],
}


async def begin(table, game="trinians"):
    return await table.play(LOBBIES[game] + "gm: /fight begin" + " order:Morag,Prue" * (game == "sskiller"))


async def play_at_random(table, game, seed, moves=18):
    """Many of these commands are refused, which is part of the test."""
    choose = random.Random(seed)
    await table.play(LOBBIES[game])
    for bit, option in enumerate(_OPTIONS[game]):
        if seed >> bit & 1:
            await table.play(option)
    await table.play("gm: /fight begin")
    for _ in range(moves):
        who, name = choose.choice([("alice", "Morag"), ("bob", "Prue")])
        attack = f'{who}: /attack target:"Thug {choose.randint(1, 3)}"'
        lines = choose.choice(
            [[attack]] * 4
            + [["gm: /gm skip"]] * 4
            + [
                ["gm: /gm skip", "gm: /gm undo"],
                ["gm: /fight end", "gm: /gm undo"],
                ["gm: /gm undo", "gm: /fight begin"],
            ]
            + [[f"gm: /gm rewind character:{name}", "gm: /gm resume"], [f"{who}: /flee"]]
            + [[f"! dice {' '.join(choose.choices('16', k=3))}", "gm: /gm skip"]]
        )
        for line in lines:
            await table.step(line)
    await table.step("gm: /fight end")


async def export(table, who="alice", format="json", **options):
    step = await table.slash(who, "fight export", format=format, **options)
    assert not step.refused and not step.public, step.private
    ((_, data),) = (file for message in step.messages for file in message.files.items())
    return data.decode()


async def document(table, who="alice", **options):
    return json.loads(await export(table, who, **options))


def rolls_in(thing):
    """Every roll in exported JSON, found without the bot's help."""
    if isinstance(thing, dict) and "faces" in thing:
        return [thing]
    parts = thing.values() if isinstance(thing, dict) else thing if isinstance(thing, list) else ()
    return [roll for part in parts for roll in rolls_in(part)]


def verify(folder, content, *options):
    path = folder / "fight"
    text = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return CliRunner().invoke(app, ["verify", str(path), *options], catch_exceptions=False)
