from pathlib import Path

from bot.offline.table import Table


async def test_the_demo_runs_over_days_to_victory_with_a_reminder_a_missed_deadline_and_a_restart():
    script = (Path(__file__).parents[1] / "examples" / "demo.play").read_text(encoding="utf-8")
    async with Table(seed=1) as table:
        last = await table.play(script)
        posts = "\n".join(message.text for message in table.messages())
    assert ("! restart" in script, "! dice" in script) == (True, False)
    assert posts.index("Half time") < posts.index("Deadline missed") < posts.index("Victory to Girls")
    assert last.fight["phase"] == "over"
