"""How rolls of a skill are told."""

from bot.features.rolls.narration import told, untrained, verdict
from bot.games.trinians.narration import sum_of
from bot.voice.markup import bold, counted, plain
from bot.voice.narrator import Narrations, Narrator, scripted
from bot.voice.passage import Passage
from rules.trinians import events

narrations = Narrations()


def _in_brief(test: events.Test) -> str:
    return f"{plain(test.skill)}: {test.successes} from {len(test.roll.faces)}d6"


@narrations.of(events.Rolled)
def _rolled(event: events.Rolled, voice: Narrator) -> Passage:
    who, test = event.who, event.test
    result = bold(f"{who}: {counted(test.successes, 'success', 'successes')}.") + untrained({who: event.untrained})
    dice = f"{plain(who)}: {sum_of(test)}{scripted(test.roll)}"
    return told(voice, "roll_works" if test.successes else "roll_fails", who, result, _in_brief(test), dice)


@narrations.of(events.PoolsOpposed)
def _opposed(event: events.PoolsOpposed, voice: Narrator) -> Passage:
    ours, theirs = event.test, event.opposing
    result = verdict(event.who, event.target, event.lead, f"{ours.successes} to {theirs.successes}")
    result += untrained({event.who: event.untrained, event.target: event.target_untrained})
    dice = f"{plain(event.who)}: {sum_of(ours)} · {plain(event.target)}: {sum_of(theirs)}"
    brief = f"{_in_brief(ours)} · against {_in_brief(theirs)}"
    return told(voice, "", event.who, result, brief, dice + scripted(ours.roll, theirs.roll))
