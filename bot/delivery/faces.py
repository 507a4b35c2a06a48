"""The portraits that go beside the words in a post."""

from functools import partial

from bot.delivery.render_queue import Picture, drawn
from bot.store.database import Database
from bot.store.queries import portraits
from bot.voice import picture
from bot.voice.messages import Post


async def faces_for(database: Database, post: Post) -> dict[str, Picture]:
    """By the speaker's name."""
    speakers = {card.speaker: card.portrait for card in post.cards if card.speaker}
    if not speakers:
        return {}
    async with database.reading() as connection:
        kept = await portraits.by_name(connection, {key: name for name, key in speakers.items()})
    found = {}
    for number, name in enumerate(speakers):
        png = kept.get(name) or await drawn(partial(picture.monogram, name))
        found[name] = Picture(png, name, f"{'portrait' if name in kept else 'monogram'}-{number}.png")
    return found
