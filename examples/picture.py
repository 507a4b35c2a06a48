"""Play a round through the real bot, and save the pinned board as the README's picture."""

import asyncio
from pathlib import Path

from bot.offline.table import Table

PICTURE = Path(__file__).parents[1] / "docs" / "register.png"
FIGHT = """
    gm: /fight start name:"The Ministry Calls"
    alice: /character create name:Morag team-sports:3 track-and-field:1 weapon:"hockey stick"
    bob: /character create name:Prudence marksman:3 track-and-field:2 weapon:catapult
    cat: /character create name:Zoë team-sports:2 track-and-field:2 weapon:spanner
    alice: /fight join
    bob: /fight join
    cat: /fight join
    gm: /npc add name:"Inspector Grubb" team-sports:3 track-and-field:2 weapon:clipboard willpower:5
    gm: /npc add name:Bailiff count:2 team-sports:2 track-and-field:1 weapon:umbrella
    gm: /fight begin started-by:Morag
    alice: /attack target:"Bailiff 1" willpower:2
    bob: /attack target:Grubb willpower:1
    cat: /attack target:"Bailiff 2"
"""


async def draw() -> bytes:
    async with Table(seed=1) as table:
        await table.play(FIGHT)
        return table.pins()[0].files["register.png"]


if __name__ == "__main__":
    PICTURE.write_bytes(asyncio.run(draw()))
    print(f"Wrote {PICTURE}")
