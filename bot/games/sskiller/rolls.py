"""How checks of a skill are told."""

from bot.features.rolls.narration import told, untrained, verdict
from bot.games.sskiller.narration_sums import OUTCOMES, in_brief, in_full, skill_of
from bot.voice.markup import bold, plain
from bot.voice.narrator import Narrations, Narrator
from bot.voice.passage import Passage
from rules.sskiller import events

narrations = Narrations()


@narrations.of(events.Checked)
def _checked(event: events.Checked, voice: Narrator) -> Passage:
    who, check = event.who, event.check
    result = bold(f"{who}: {OUTCOMES[check.outcome]}.") + untrained({who: event.untrained})
    deck, brief = "check_works" if check.succeeded else "check_fails", f"{skill_of(check)}: {in_brief(check)}"
    return told(voice, deck, who, result, brief, in_full(plain(who), check=check))


@narrations.of(events.ChecksOpposed)
def _opposed(event: events.ChecksOpposed, voice: Narrator) -> Passage:
    checks = {event.who: event.check, event.target: event.opposing}
    result = verdict(event.who, event.target, event.lead)
    result += untrained({event.who: event.untrained, event.target: event.target_untrained})
    briefs = (f"{skill_of(c)}: {in_brief(c)}, {OUTCOMES[c.outcome]}" for c in (event.check, event.opposing))
    dice = " · ".join(in_full(plain(name), check=check) for name, check in checks.items())
    return told(voice, "", event.who, result, " · ".join(briefs), dice)
