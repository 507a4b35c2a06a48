"""/away, /waiting and /orders."""

from typing import Literal

from bot.features.orders import standing
from bot.features.pacing import away, waiting
from bot.interactions import completers
from bot.interactions.slash import Commands, Willpower
from bot.referee.context import CommandContext
from bot.voice.messages import Reply

commands = Commands()


@commands.slash(
    "away",
    "Be excused for a time: no waiting and no pings",
    for_=("How long, such as 3d; or back", completers.TIME_AWAY),
)
def go_away(ctx: CommandContext, for_: str) -> Reply:
    return away.away(ctx, for_)


@commands.slash("waiting", "Every fight on this server that waits on you", reads=True)
async def list_waiting(ctx: CommandContext) -> Reply:
    return await waiting.waiting(ctx)


@commands.slash(
    "orders",
    "See, set or clear your standing orders",
    keep_attacking=("Attack this target every round", completers.TARGET),
    until="down: until that target is, by default; hurt: foe after foe, until you are badly hurt",
    fallback="What to do when you are late or away",
    target=("For a fallback attack; by default, the first foe", completers.TARGET),
    willpower="WP to spend on each such attack",
    flee_when_hurt="Flee once you are Battered, or in SSKiller badly hurt",
    guard="The most WP to spend on each defence",
    guard_when="Always, by default",
    clear="Drop standing orders",
)
def standing_orders(
    ctx: CommandContext,
    keep_attacking: str | None = None,
    until: Literal["down", "hurt"] | None = None,
    fallback: Literal["attack", "hold", "flee", "surrender"] | None = None,
    target: str | None = None,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    flee_when_hurt: bool | None = None,
    guard: Willpower | None = None,
    guard_when: Literal["always", "hurt"] | None = None,
    clear: Literal["all", "keep-attacking", "fallback", "flee-when-hurt", "guard"] | None = None,
    as_: str | None = None,
) -> Reply:
    sheet = standing.own(ctx, as_)
    if clear:
        standing.clear(sheet, clear)
    standing.set_attacks(ctx, sheet, keep_attacking, fallback, target, weapon, willpower)
    if until:
        standing.set_until(ctx, sheet, hurt=until == "hurt")
    if flee_when_hurt is not None:
        sheet.standing.flee_when_hurt = flee_when_hurt
    if guard is not None or guard_when:
        standing.guard(ctx, sheet, guard, only_when_hurt=guard_when == "hurt")
    return standing.show(ctx, sheet)
