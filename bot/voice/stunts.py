"""How the Headmistress tells a stunt, and what came of it."""

from bot.voice.markup import bold, names, plain
from bot.voice.narration import written_by
from bot.voice.narrator import Narrations, Narrator
from bot.voice.passage import Passage, result
from bot.voice.prose import prose
from rules import events
from rules.names import listed
from rules.state import Effect

narrations = Narrations()

_JUDGEMENTS = {
    "works": "The GM says that it works",
    "fails": "The GM says that it fails",
    "surprise": "The GM grants surprise",
}
# There is none for "hurt", which the game's own events tell.
_RESULTS: dict[Effect | None, str] = {
    "loses-turn": "the next turn is lost",
    "hindered": "hindered on the next roll",
    "helped": "helped on the next roll",
    "routed": "routed, and out of the fight",
}


@narrations.of(events.StuntNarrated)
def _narrated(event: events.StuntNarrated, voice: Narrator) -> Passage:
    return Passage(words=prose(event.text), detail=plain(written_by(event.by)), speaker="The GM", leads=True)


def _line(event: events.StuntJudged, voice: Narrator) -> str:
    if event.narrated or (event.missed and not event.on):
        return ""
    if event.effect and len(event.on) == 1:
        return voice.news("stunt_works", event.effect, who=event.who, target=event.on[0])
    return voice.news("stunt_works" if event.worked else "stunt_fails", who=event.who)


@narrations.of(events.StuntJudged)
def _judged(event: events.StuntJudged, voice: Narrator) -> Passage:
    verdict = _JUDGEMENTS.get(event.judgement, "The stunt works" if event.worked else "The stunt fails")
    passage = Passage(f"**{verdict}.**", joke=_line(event, voice), deed=f"{plain(event.who)}:")
    if event.on and event.effect in _RESULTS:
        passage.about = listed(event.on)
        passage.fact += "\n" + bold(f"{passage.about}: {_RESULTS[event.effect]}.")
    if event.missed:
        passage.detail = f"Already out of it, so not affected: {names(event.missed)}."
    return passage


@narrations.of(events.TurnLost)
def _turn_lost(event: events.TurnLost, voice: Narrator) -> Passage:
    return result(event.who, "turn lost to the stunt", joke=voice.aside("turn_lost", who=event.who))
