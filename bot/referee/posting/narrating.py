"""Having a command's events narrated."""

from bot.referee.context import CommandContext
from bot.referee.fight_record import FightRecord
from bot.voice.narrator import Narrator
from bot.voice.passage import Passage


def _narrator(ctx: CommandContext, record: FightRecord | None) -> Narrator:
    voice, jokes = ctx.catalogue.voices[ctx.game.key], ctx.campaign.style == "story"
    return Narrator(voice, str(ctx.request.home), ctx.people.lines_dealt, jokes=jokes)


def narrate(ctx: CommandContext, record: FightRecord | None) -> tuple[list[Passage], Narrator]:
    """A passage for each of the scene's events, and the narrator, for any more lines that the post needs."""
    voice = _narrator(ctx, record)
    return [voice.tell(event) for event in ctx.scene.events], voice
