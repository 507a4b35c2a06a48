"""The end of a post: who is wanted next, by when, and the buttons to answer with."""

from dataclasses import dataclass

from bot.voice.markup import mention, plain, when
from bot.voice.messages import Button, ComponentId, in_rows
from rules.names import listed
from rules.state import Ask, Combatant, Fight

ORDER_BUTTONS = {"attack": "Attack", "again": "Same again", "heal": "Heal", "flee": "Flee", "else": "Something else"}


@dataclass
class Wanted:
    ask: Ask
    # The character asked, if it is about one, and the people who can answer.
    name: str
    users: list[int]
    due: int | None
    ping: bool = False


def _who(wanted: list[Wanted]) -> str:
    if wanted[0].ask.gm:
        return listed(map(mention, wanted[0].users), "or", most=5)
    return listed((f"{plain(w.name)} ({mention(w.users[0])})" for w in wanted), most=100)


def _by(due: int | None) -> str:
    return f", by {when(due)}" if due else ""


def wanted_lines(wanted: list[Wanted]) -> list[str]:
    """Those who are asked the same thing by the same time share a line. Orders come last."""
    orders: dict[int | None, list[Wanted]] = {}
    lines = []
    for one in wanted:
        ask = one.ask
        if ask.kind == "carry_on":
            otherwise = f", or I shall at {when(one.due)}" if one.due else ""
            lines.append(f"Nobody needs asking this round. Anyone may press **Carry on**{otherwise}.")
        elif ask.kind == "order" and not ask.gm:
            orders.setdefault(one.due, []).append(one)
        else:
            question = f"an order for {one.name}" if ask.kind == "order" else ask.question
            lines.append(f"{_who([one])}: {plain(question)}, please{_by(one.due)}.")
    return lines + [f"{_who(group)}: your orders, please{_by(due)}." for due, group in orders.items()]


def lobby_row(at: ComponentId) -> list[Button]:
    return [
        Button("Join", at.then("join"), "success"),
        Button("Make a character", at.then("make")),
        Button("Add an enemy", at.then("enemy")),
        Button("Begin", at.then("begin"), "primary"),
    ]


def order_row(at: ComponentId) -> list[Button]:
    return [
        Button(label, at.then(act), "primary" if act == "attack" else "secondary")
        for act, label in ORDER_BUTTONS.items()
    ]


def choice_buttons(ask: Ask, at: ComponentId) -> list[Button]:
    buttons = [Button(label, at.then("answer", ask.key, choice)) for choice, label in ask.choices.items()]
    if buttons:
        buttons[0].style = "primary"
    return buttons


def ask_buttons(ask: Ask, at: ComponentId) -> list[Button]:
    buttons = choice_buttons(ask, at)
    if ask.to_read:
        buttons.append(Button("Read it", at.then("read", ask.key)))
    return buttons


def rows_for(fight: Fight[Combatant], at: ComponentId) -> list[list[Button]]:
    if fight.paused:
        return [[Button("Resume", at.then("resume"), "success")]]
    rows: list[list[Button]] = []
    # Two questions of one kind would have twin buttons, so the second waits for the next post.
    for ask in {ask.kind: ask for ask in reversed(fight.asks) if ask.choices}.values():
        rows += in_rows(ask_buttons(ask, at))
    if fight.phase == "setup":
        return [*rows[:4], lobby_row(at)]
    if any(ask.kind in ("order", "act", "carry_on") for ask in fight.asks):
        return [*rows[:4], order_row(at)]
    return rows[:5]


def absence_row(at: ComponentId, character: str, name: str | None) -> list[Button]:
    """`name` tells the rows apart when there are several."""
    labels = {"withdraw": f"Withdraw {name or 'her'}", "autopilot": "Autopilot", "handover": "Hand over"}
    return [Button(label, at.then(action, character)) for action, label in labels.items()]


def aftermath_row(at: ComponentId, *, treatable: bool) -> list[Button]:
    tend, end = Button("Tend the wounded", at.then("tend"), "success"), Button("End the scene", at.then("scene"))
    return [tend, end] if treatable else [end]
