"""Having a command's events narrated."""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee.context import CommandContext
from bot.referee.documents import AnyFight, Checkpoint, decode
from bot.referee.fight_record import FightRecord
from bot.voice.decks import Dealer
from bot.voice.narrator import Narrator
from bot.voice.passage import Passage
from bot.voice.story import past
from bot.voice.story.memory import FightMemory
from bot.voice.story.watch import Watch
from rules.events import Event
from rules.scene import Scene


def _narrator(
    ctx: CommandContext, scene: Scene, memory: FightMemory, checkpoints: Sequence[Checkpoint], dealt: dict[str, int]
) -> Narrator:
    def before_actions() -> AnyFight:
        assert scene.fight is not None
        return decode(checkpoints[0].fight, ctx.game.fight_type) if checkpoints else scene.fight

    voice, here = ctx.catalogue.voices[ctx.game.key], ctx.fight_record.id if ctx.fight_record else None
    watch = Watch(scene, memory, [one for one in ctx.people.memory.fights if one.id != here], before_actions)
    dealer = Dealer(voice.decks, str(ctx.request.home), dealt) if ctx.campaign.style == "story" else None
    return Narrator(voice, watch, dealer)


def narrate(ctx: CommandContext, record: FightRecord | None) -> tuple[list[Passage], Narrator]:
    """A passage for each of the scene's events, and the narrator, for any more lines that the post needs."""
    memory = record.memory if record else FightMemory()
    narrator = _narrator(ctx, ctx.scene, memory, ctx.checkpoints, ctx.people.lines_dealt)
    passages = narrator.tell(ctx.scene.events)
    if record:
        past.keep(ctx.people.memory, record.id, narrator.watch)
    return passages, narrator


def recall(ctx: CommandContext, memory: FightMemory, events: Sequence[Event], points: Sequence[Checkpoint]) -> None:
    """Bring `memory` from the start of an earlier command to the last of these checkpoints. No line is used up."""
    then = replace(ctx.scene, fight=decode(points[-1].fight, ctx.game.fight_type))
    _narrator(ctx, then, memory, points, dict(ctx.people.lines_dealt)).tell(events[: points[-1].events])
