"""A campaign of either game with a kept NPC, and what differs between the games."""

from dataclasses import dataclass

import pytest


@dataclass
class Cast:
    key: str
    create: str
    # Takes a name after it.
    add: str
    edit: str
    hurt: str
    skill: str
    ready: str
    # The side that an NPC is on by default.
    foes: str

    @property
    def opening(self):
        return f"""
        gm: /campaign create name:Term ruleset:{self.key}
        alice: {self.create} name:Morag
        gm: {self.add} name:"Inspector Grubb" tactic:passive
        """


GAMES = [
    Cast(
        "trinians",
        "/character create team-sports:3 biology:3",
        "/npc add team-sports:4",
        "/character edit marksman:2",
        "wound:battered",
        "team-sports",
        "Bailiff",
        "Enemies",
    ),
    Cast(
        "sskiller",
        "/hero create skill:13 row:9 potions:1",
        "/monster add skill:11 row:7",
        "/hero edit armour:2",
        "damage:W",
        "Climbing",
        "Goblin",
        "Monsters",
    ),
]
in_both_games = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
GRUBB = "Inspector Grubb"


async def quietly(table, line):
    """Play a line that must neither post nor edit anything."""
    step = await table.step(line)
    assert not step.refused, step.private
    assert [message.text for message in step.messages if not message.private] == []
    return step
