"""/odds: whose chances are meant, and how much the caller may know."""

import asyncio
from contextlib import suppress

from bot.features.odds import odds_report
from bot.features.orders.commands import Method
from bot.interactions import completers
from bot.interactions.slash import Commands, Option, difficulty_option
from bot.referee import naming
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.odds_types import Matter, Question
from rules.options import Options
from rules.refusal import Refused
from rules.state import Sheet

commands = Commands()


def _whose(ctx: CommandContext, as_: str | None, other: Sheet | None) -> Sheet:
    """The character whose odds are asked for.

    For a GM with no character in the fight, it is a foe of the target, or whoever the fight waits for.
    """
    scene = ctx.scene
    if as_ is None and scene.has_live_fight:
        fight = scene.live
        waiting = [fight[ask.who] for ask in fight.asks if ask.kind == "defend"]
        if attacked := next((c for c in waiting if c.sheet.player == ctx.user), None):
            return attacked.sheet
        with suppress(Refused):
            if (actor := naming.actor(ctx, None)).sheet is not other or not actor.sheet.is_npc:
                return actor.sheet
        if is_gm(ctx) and not any(c.sheet.player == ctx.user for c in fight.present):
            target = scene.place_of(other) if other else None
            able = scene.foes(target) if target else [c for c in fight.present if scene.is_up(c)]
            asked = [fight[ask.who] for ask in fight.asks if ask.who]
            if likely := [c for c in (*waiting, *asked, *able) if c in able]:
                return likely[0].sheet
    return naming.character(ctx, as_)


@commands.slash(
    "odds",
    "Your exact chances, privately",
    reads=True,
    target=("Whom you would attack or heal, or who would attack you", completers.CHARACTER),
    of="By default, whichever suits the moment",
    weapon=Option(str, "The attacker's weapon; by default, the usual one", completers.from_game("weapon")),
    skill=Option(str, "For a plain roll: which skill", completers.from_game("skill")),
    difficulty=difficulty_option("For a plain roll: if the GM has named one"),
    modifier=Option(int, "For a plain roll. St. Trinians: dice to add. SSKiller: added to the skill"),
    method=Option(Method, "For a heal: how"),
)
def ask(
    ctx: CommandContext,
    target: str | None = None,
    of: Matter | None = None,
    as_: str | None = None,
    *,
    options: Options,
) -> Reply:
    scene = ctx.scene
    other = scene.at_hand(naming.find(ctx, target)) if target else None
    who = scene.at_hand(_whose(ctx, as_, other))
    question = Question(who.id, other.id if other else None, of, dict(options), is_gm(ctx))

    async def reckon() -> Reply:
        return Reply(odds_report.report(await asyncio.to_thread(ctx.game.odds, scene, question)))

    return Reply(later=reckon)
