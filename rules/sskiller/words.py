"""Describing orders in words."""

from rules.articles import the
from rules.names import listed
from rules.sskiller import kit
from rules.state import Order


def trigger(order: Order) -> str:
    if order.options["trigger"] == "words":
        return f"“{order.options['words']}”"
    return f"{order.options.get('foe', 'any foe')} {order.options['trigger']}"


def step(order: Order) -> str:
    return intent(order, str(order.options.get("whom", "")) or None) or order.action


def intent(order: Order, target: str | None) -> str | None:
    options = order.options
    if order.action in ("attack", "run-past"):
        verb = "subdue" if options.get("subdue") else "attack"
        if order.action == "run-past":
            verb = f"run past and {verb}"
        how = {None: "", kit.NAMELESS: "", kit.FISTS: " bare-handed"}
        weapon = how.get(order.weapon, f" with {the(order.weapon or '')}")
        move = f", moving {options['move']} ft" if "move" in options else ""
        return f"{verb} {target or 'the foe'}{weapon}{move}"
    if order.action in ("cast", "feat"):
        row = f", row {options['row']}" if "row" in options else ""
        proposal = f" ({options['effect']}{row})" if "effect" in options else ""
        against = f" against {options['against']}" if "against" in options else ""
        verb = "cast" if order.action == "cast" else "use"
        return f"{verb} {options['spell']}{proposal}{f' on {target}' if target else ''}{against}"
    if order.action == "heal":
        return f"give {target} a sip of potion" if target and "own" not in options else "take a sip of potion"
    if order.action == "move":
        return _move(order, target)
    if order.action == "watch":
        return f"watch {target}" if target else "watch"
    if order.action == "combo":
        return listed(map(step, order.steps), "and then")
    if order.action == "wait-for":
        return f"wait until {trigger(order)}, then {step(order.steps[0])}"
    return None


def _move(order: Order, target: str | None) -> str:
    if "to" in order.options:
        return f"move to {order.options['to']} ft"
    if "feet" not in order.options:
        return f"run to {target}"
    feet = int(order.options["feet"])
    return f"move {abs(feet)} ft {'towards' if feet > 0 else 'away from'} {target}" if target else f"move {feet:+} ft"
