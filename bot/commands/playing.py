"""The players' commands, in any game."""

from typing import Literal

from bot.commands.slash import Prose, Willpower, group, slash
from bot.referee import absence, playing, standing, views
from bot.referee.desk import Desk
from bot.voice.messages import Reply
from rules.options import given

Action = Literal["attack", "heal", "flee", "hold", "surrender", "other"]
Method = Literal["first-aid", "magic", "potion"]
_METHOD = "How to heal"


@slash(
    None,
    "declare-intent",
    "Give your order for the round",
    lean=True,
    action="What to do; other is a stunt, for the GM to judge",
    target=("Whom", "combatant"),
    method=_METHOD,
    skill=("For a stunt: the skill that you would roll", "skill"),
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


@slash(
    None,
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


@slash(
    None,
    "heal",
    "Heal someone: an order in a fight, and at once outside one",
    target=("Whom", "character"),
    method=_METHOD,
    location=("SSKiller: which wound; by default the worst", "location"),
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


@slash(None, "flee", "Run away", lean=True)
def flee(desk: Desk, text: Prose | None = None, as_: str | None = None) -> Reply:
    return playing.order(desk, as_, "flee", text=text)


@slash(None, "hang-back", "Hear the others first, and be pinged on your turn", lean=True)
def hang_back(desk: Desk, as_: str | None = None) -> Reply:
    return playing.hang_back(desk, desk.actor(as_))


def difficulty_of(typed: str | None) -> int | str | None:
    """A number in one game and a word in another."""
    return int(typed) if typed and typed.strip().isdecimal() and len(typed) < 9 else typed


@slash(
    None,
    "roll",
    "Roll a skill",
    skill=("Which skill", "skill"),
    difficulty=("If the GM has named one", "difficulty"),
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


@slash(None, "away", "Be excused for a time: no waiting and no pings", for_=("How long, such as 3d; or back", "away"))
def away(desk: Desk, for_: str) -> Reply:
    return absence.away(desk, for_)


@slash(None, "waiting", "Every fight on this server that waits on you", reads=True)
async def waiting(desk: Desk) -> Reply:
    return await views.waiting(desk)


orders = group("orders", "Standing orders, for when you are not here")


@slash(orders, "show", "See your standing orders", reads=True)
def show_orders(desk: Desk, as_: str | None = None) -> Reply:
    return standing.show(desk, standing.own(desk, as_))


@slash(
    orders,
    "fallback",
    "What to do when you are late or away",
    action="What to do",
    target=("By default, the first foe", "target"),
)
def fallback(
    desk: Desk,
    action: Literal["attack", "hold", "flee", "surrender"],
    target: str | None = None,
    weapon: str | None = None,
    willpower: Willpower | None = None,
    as_: str | None = None,
) -> Reply:
    return standing.set_fallback(desk, as_, action, target, weapon, willpower)


@slash(orders, "keep-attacking", "Attack every round until the target is down", willpower="WP to spend each round")
def keep_attacking(
    desk: Desk, target: str, weapon: str | None = None, willpower: Willpower | None = None, as_: str | None = None
) -> Reply:
    return standing.keep_attacking(desk, as_, target, weapon, willpower)


@slash(orders, "flee-when-hurt", "Flee once you are Battered, or in SSKiller badly hurt")
def flee_when_hurt(desk: Desk, as_: str | None = None) -> Reply:
    return standing.flee_when_hurt(desk, as_)


@slash(orders, "guard", "Spend WP on every defence", willpower="The most to spend on each", when="Always, by default")
def guard(
    desk: Desk, willpower: Willpower, when: Literal["always", "hurt"] = "always", as_: str | None = None
) -> Reply:
    return standing.guard(desk, as_, willpower, when == "hurt")


@slash(orders, "clear", "Drop standing orders", which="By default, all of them")
def clear(
    desk: Desk,
    which: Literal["fallback", "keep-attacking", "flee-when-hurt", "guard"] | None = None,
    as_: str | None = None,
) -> Reply:
    return standing.clear(desk, as_, which)
