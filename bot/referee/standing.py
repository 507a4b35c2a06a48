"""Standing orders."""

from bot.referee.desk import Desk
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules import orders
from rules.refusal import Refused, within
from rules.state import Order, Sheet, Standing


def lines(desk: Desk, sheet: Sheet) -> list[str]:
    standing, scene = sheet.standing, desk.scene
    found = []
    if standing.keep:
        found.append(f"Every round, until the target is down: {orders.in_words(scene, standing.keep)}")
    if standing.flee_when_hurt:
        found.append("Once badly hurt: flee")
    if standing.fallback:
        found.append(f"When late or away: {orders.in_words(scene, standing.fallback)}")
    if standing.guard_willpower:
        found.append(
            f"On defence: up to {standing.guard_willpower} WP, {'when hurt' if standing.guard_when_hurt else 'always'}"
        )
    return [f"- {plain(line)}" for line in found]


def show(desk: Desk, sheet: Sheet) -> Reply:
    place = desk.scene.place_of(sheet)
    found = lines(desk, sheet) or ["- None. When late or away: hold"]
    if place and place.order:
        found.append(f"- Order in hand: {plain(orders.in_words(desk.scene, place.order))}")
    hint = small("An order that you give yourself comes first. /orders clear drops these.")
    return Reply("\n".join([f"Standing orders for {bold(sheet.name)}:", *found, hint]))


def own(desk: Desk, as_: str | None) -> Sheet:
    sheet = desk.scene.at_hand(desk.character(as_))
    desk.label = f"a change to the standing orders of {sheet.name}"
    return sheet


def _attack(desk: Desk, sheet: Sheet, target: str | None, weapon: str | None, willpower: int | None) -> Order:
    order = Order(action="attack", weapon=weapon, willpower=willpower)
    if target:
        order.target = desk.scene.find_combatant(target).id
        orders.check(desk.scene, desk.placed(sheet), order)
    elif weapon or willpower:
        raise Refused(
            "Name a target to choose the weapon and WP too. With none it is the first foe, and the usual weapon."
        )
    return order


def set_fallback(
    desk: Desk, as_: str | None, action: str, target: str | None, weapon: str | None, willpower: int | None
) -> Reply:
    sheet = own(desk, as_)
    if action != "attack" and (target or weapon or willpower):
        raise Refused(f"To {action} takes no target, weapon or WP. Leave those options out.")
    sheet.standing.fallback = (
        _attack(desk, sheet, target, weapon, willpower) if action == "attack" else Order(action=action)
    )
    return show(desk, sheet)


def keep_attacking(desk: Desk, as_: str | None, target: str, weapon: str | None, willpower: int | None) -> Reply:
    sheet = own(desk, as_)
    return keep(desk, sheet, _attack(desk, sheet, target, weapon, willpower))


def keep(desk: Desk, sheet: Sheet, order: Order) -> Reply:
    if order.on_the_fallen:
        raise Refused("That target is down already. Choose one who is standing.")
    sheet.standing.keep = order
    desk.scene.live.answered = True
    return show(desk, sheet)


def flee_when_hurt(desk: Desk, as_: str | None) -> Reply:
    sheet = own(desk, as_)
    sheet.standing.flee_when_hurt = True
    return show(desk, sheet)


def guard(desk: Desk, as_: str | None, willpower: int, only_when_hurt: bool) -> Reply:
    sheet = own(desk, as_)
    if desk.game.spare_willpower(sheet) is None:
        raise Refused(f"{desk.game.title} has no Willpower and no defence roll. Try /orders flee-when-hurt.")
    sheet.standing.guard_willpower = within(willpower, 0, 3, "willpower")
    sheet.standing.guard_when_hurt = only_when_hurt
    return show(desk, sheet)


def clear(desk: Desk, as_: str | None, which: str | None) -> Reply:
    sheet = own(desk, as_)
    standing = sheet.standing
    if which is None:
        sheet.standing = Standing()
    elif which == "fallback":
        standing.fallback = None
    elif which == "keep-attacking":
        standing.keep = None
    elif which == "flee-when-hurt":
        standing.flee_when_hurt = False
    else:
        standing.guard_willpower, standing.guard_when_hurt = 0, False
    return show(desk, sheet)
