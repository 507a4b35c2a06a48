"""The players' commands, in any game."""

from typing import Literal

from bot.commands.slash import Commands, Prose, Willpower
from bot.referee import absence, playing, standing, suggestions, views
from bot.referee.desk import Desk
from bot.voice.messages import Reply
from rules.options import given

commands = Commands()

Action = Literal["attack", "heal", "flee", "hold", "surrender", "other"]
Method = Literal["first-aid", "magic", "potion"]
_METHOD = "How to heal"


@commands.slash(
    "declare-intent",
    "Give your order for the round",
    lean=True,
    action="What to do; other is a stunt, for the GM to judge",
    target=("Whom", suggestions.COMBATANT),
    method=_METHOD,
    skill=("For a stunt: the skill that you would roll", suggestions.from_game("skill")),
)
def declare_intent(
    desk: Desk,
    action: Action,
    target: str | None = None,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    method: Method | None = None,
    skill: str | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(method=method, skill=skill)
    return playing.order(
        desk, as_, action, target, weapon=weapon, willpower=willpower, text=text, options=options, intent=True
    )


@commands.slash(
    "attack",
    "Attack someone",
    lean=True,
    subdue="SSKiller: strike to knock out",
    move="SSKiller: feet to close by first, or with a minus to back away after",
)
def attack(
    desk: Desk,
    target: str,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    subdue: bool | None = None,
    move: int | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(subdue=subdue, move=move)
    return playing.order(desk, as_, "attack", target, weapon=weapon, willpower=willpower, text=text, options=options)


@commands.slash(
    "heal",
    "Heal someone: an order in a fight, and at once outside one",
    target=("Whom", suggestions.CHARACTER),
    method=_METHOD,
    location=("SSKiller: which wound; by default the worst", suggestions.from_game("location")),
)
def heal(
    desk: Desk,
    target: str,
    method: Method | None = None,
    willpower: Willpower | None = None,
    text: Prose | None = None,
    location: str | None = None,
    as_: str | None = None,
) -> Reply:
    return playing.heal(desk, as_, target, willpower, text, given(method=method, location=location))


@commands.slash("flee", "Run away", lean=True)
def flee(desk: Desk, text: Prose | None = None, as_: str | None = None) -> Reply:
    return playing.order(desk, as_, "flee", text=text)


@commands.slash("hang-back", "Hear the others first, and be pinged on your turn", lean=True)
def hang_back(desk: Desk, as_: str | None = None) -> Reply:
    return playing.hang_back(desk, desk.actor(as_))


def difficulty_of(typed: str | None) -> int | str | None:
    """A number in one game and a word in another."""
    return int(typed) if typed and typed.strip().isdecimal() and len(typed) < 9 else typed


@commands.slash(
    "roll",
    "Roll a skill",
    skill=("Which skill", suggestions.from_game("skill")),
    difficulty=("If the GM has named one", suggestions.from_game("difficulty")),
    modifier="SSKiller: added to the skill",
)
def roll(
    desk: Desk,
    skill: str,
    difficulty: str | None = None,
    willpower: Willpower | None = None,
    modifier: int | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(difficulty=difficulty_of(difficulty), willpower=willpower, modifier=modifier)
    return playing.roll(desk, as_, skill, text, options)


@commands.slash(
    "away",
    "Be excused for a time: no waiting and no pings",
    for_=("How long, such as 3d; or back", suggestions.TIME_AWAY),
)
def away(desk: Desk, for_: str) -> Reply:
    return absence.away(desk, for_)


@commands.slash("waiting", "Every fight on this server that waits on you", reads=True)
async def waiting(desk: Desk) -> Reply:
    return await views.waiting(desk)


@commands.slash(
    "orders",
    "See, set or clear your standing orders",
    keep_attacking=("Attack this target every round, until it is down", suggestions.TARGET),
    fallback="What to do when you are late or away",
    target=("For a fallback attack; by default, the first foe", suggestions.TARGET),
    willpower="WP to spend on each such attack",
    flee_when_hurt="Flee once you are Battered, or in SSKiller badly hurt",
    guard="The most WP to spend on each defence",
    guard_when="Always, by default",
    clear="Drop standing orders",
)
def orders(
    desk: Desk,
    keep_attacking: str | None = None,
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
    sheet = standing.own(desk, as_)
    if clear:
        standing.clear(sheet, clear)
    standing.set_attacks(desk, sheet, keep_attacking, fallback, target, weapon, willpower)
    if flee_when_hurt is not None:
        sheet.standing.flee_when_hurt = flee_when_hurt
    if guard is not None or guard_when:
        standing.guard(desk, sheet, guard, only_when_hurt=guard_when == "hurt")
    return standing.show(desk, sheet)
