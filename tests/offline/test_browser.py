from urllib.parse import urldefrag

import aiohttp

from bot.offline.browser import _markdown, open_page


async def test_the_page_shows_a_reminder_that_nobody_clicked_for(table):
    await table.play("""
        gm: /fight start
        alice: /character create name:Morag
        alice: /fight join
        gm: /npc add name:Thug tactic:passive
        gm: /fight begin order:Morag,Thug
    """)
    async with open_page(table) as page:
        address, key = urldefrag(page.url)
        async with aiohttp.ClientSession(address, headers={"X-Simcord-Capability": key}) as browser:
            opened = await (await browser.post("/api/pages", json={})).json()
            await page.tick(13 * 3600)
            later = await (
                await browser.get("/api/state", headers={"X-Simcord-Context": opened["context"]["id"]})
            ).json()
    reminder = str(table.messages()[-1].id)
    assert len(opened["viewers"]) == 5
    assert reminder not in opened["timeline"]
    assert reminder in later["timeline"]


def test_a_quote_on_the_page_ends_with_its_line():
    quote, narration = _markdown.markdown_tokens("> Mine!\n> All mine!\nMorag swings.")
    assert "All mine!" in str(quote)
    assert "Morag swings." in str(narration)
