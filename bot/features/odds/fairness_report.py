"""What a rehearsal found, with how far it can be trusted."""

from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

from bot.voice.markup import bold, names, plain, small
from rules.rehearsal import MOST_ROUNDS, Start, Tally
from rules.state import Fight

_Z = NormalDist().inv_cdf(0.975)


def interval(count: int, played: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, in per cent. It stays sound at 0% and at 100%."""
    share, pull = count / played, _Z**2 / played
    centre = (share + pull / 2) / (1 + pull)
    reach = _Z * sqrt(share * (1 - share) / played + pull / (4 * played)) / (1 + pull)
    return 100 * max(0, centre - reach), 100 * min(1, centre + reach)


def _share(count: int, played: int) -> str:
    low, high = interval(count, played)
    if count in (0, played):
        return f"every time ({low:.1f}% or more)" if count else f"never ({high:.1f}% or less)"
    return f"{100 * count / played:.1f}% ({low:.1f} to {high:.1f})"


def _length(tally: Tally) -> list[str]:
    lengths = [length for length, count in sorted(tally.lengths.items()) for _ in range(count)]
    if len(lengths) < 2:
        return []
    tenth = len(lengths) // 10
    low, high = lengths[tenth], lengths[-1 - tenth]
    usual = str(low) if low == high else f"{low} to {high}"
    mean = f"{fmean(lengths):.1f} ±{_Z * stdev(lengths) / sqrt(len(lengths)):.1f}"
    return [f"**Rounds:** {mean} on average; {usual} in four fights out of five"]


def _opening(fight: Fight[Any], start: Start) -> str:
    said = []
    if start.started_by:
        said.append(f"{plain(fight[start.started_by].name)} starts it")
    if start.jump:
        said.append("the enemy gets the jump")
    if start.surprised:
        said.append(f"surprised: {names(fight[who].name for who in start.surprised)}")
    if start.order:
        said.append("the order is as you gave it")
    if opening := "; ".join(said):
        return f"As you asked: {opening}."
    return "/fight fair also takes who starts it, surprise and the order."


def report(fight: Fight[Any], start: Start, tally: Tally, wanted: int) -> str:
    played = tally.played
    times = "once" if played == 1 else f"{played:,} times"
    if played < wanted:
        times += f", all that I had time for of {wanted:,}"
    lines = [f"**Is it fair?** I played it {times}."]
    lines += ["", "**Victory**"]
    sides = dict.fromkeys(c.side for c in fight.present)
    lines += [f"{plain(side)}: {_share(tally.wins.get(side, 0), played)}" for side in sides]
    if nobody := tally.wins.get(""):
        lines.append(f"Nobody left standing: {_share(nobody, played)}")
    if tally.endless:
        lines.append(f"Still going after {MOST_ROUNDS} rounds, and stopped: {_share(tally.endless, played)}")
    lines += ["", *_length(tally)]
    for who, fates in tally.fates.items():
        shares = [f"{fate} {_share(count, played)}" for fate, count in fates.items()]
        lines += ["", f"{bold(fight[who].name)} ends", *shares]
    method = (
        "Brackets and ± give the 95% margin. Players' characters hit back at their last attacker, or else go for the "
        "first foe, with their usual weapons. They spend no WP, energy or potions and never heal or flee, so good play "
        "does better. NPCs follow their tactics; a manual one bears a grudge. No real dice were rolled."
    )
    return "\n".join([*lines, "", small(f"{method}\n{_opening(fight, start)}")]).replace("\n\n\n", "\n\n")
