"""Giving an order with a tap or two."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.features.orders import playing, standing
from bot.interactions.routes import Answers, Routes, require_live
from bot.referee.context import STALE, Desk
from bot.referee.dice import Cup, Luck
from bot.referee.documents import digest
from bot.voice.boards import state_of
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Box, Button, Form, Menu, Reply, Tap, in_rows
from rules import limits, names, orders, tactics
from rules.refusal import Refused
from rules.state import Combatant, Order, Sheet, copied

routes = Routes()

_WORDS = Box("text", "Your words", "Posted with the result. *Italics* and **bold** work.", most=limits.PROSE)


def _actor(desk: Desk, tap: Tap) -> Combatant:
    """The first argument names her; a public button has none, and is for whoever the caller is asked about."""
    if not desk.scene.has_live_fight:
        raise Refused(STALE)
    desk.require_moment(tap)
    actor = desk.placed(desk.sheet(tap.args[0])) if tap.args else next(iter(desk.asked()), None) or desk.actor(None)
    if actor.acted and desk.scene.is_up(actor):
        raise Refused(f"{actor.name} has no turn left in this round. Wait for the next, or order early with /attack.")
    if not desk.scene.is_up(actor):
        raise Refused(f"{actor.name} is out of this fight, and can give no orders. /fight status shows how it stands.")
    return actor


@dataclass
class _Aim:
    """The choices made so far, which travel in the buttons' ids."""

    actor: Combatant
    weapons: list[str]
    weapon: str | None
    willpower: int
    keep: bool

    @classmethod
    def read(cls, desk: Desk, tap: Tap) -> "_Aim":
        actor = _actor(desk, tap)
        weapons = list(desk.game.suggest(desk.scene, actor.sheet, "weapon"))
        _, mark, willpower, keep = tap.args[:4] or ("", "", "0", "")
        weapon = next((name for name in weapons if digest(name)[:6] == mark), None)
        if mark and weapon is None:
            raise Refused(STALE)
        return cls(actor, weapons, weapon, int(willpower), bool(keep))

    def tap(self, tap: Tap, action: str, last: str = "") -> Tap:
        mark = digest(self.weapon)[:6]
        return tap.then(action, self.actor.id, mark, self.willpower, "k" * self.keep, last)

    def order(self, target: str | None = None) -> Order:
        return Order(action="attack", target=target, weapon=self.weapon, willpower=self.willpower or None)

    def foes(self, desk: Desk) -> list[Combatant]:
        return [
            foe for foe in desk.scene.foes(self.actor) if tactics.can_attack(desk.scene, self.actor, foe, self.order())
        ]


def _as_seen(desk: Desk, foe: Combatant) -> str:
    row = desk.game.row(foe.sheet, foe, secrets=False)
    return state_of(row, placed=row.position is not None)


@routes.on("attack", reads=True)
def aim(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    chosen = _Aim.read(desk, tap)
    foes, spare = chosen.foes(desk), desk.game.spare_willpower(chosen.actor.sheet)

    def switch(label: str, to: _Aim, on: bool) -> Button:
        # Discord wants every id in a message to differ.
        return Button(label, to.tap(tap, "attack", digest(label)[:4]), "success" if on else "secondary")

    rows = []
    if spare:
        rows.append([switch(f"{n} WP", replace(chosen, willpower=n), n == chosen.willpower) for n in range(spare + 1)])
    in_hand = chosen.weapon or next(iter(chosen.weapons), None)
    if len(chosen.weapons) > 1:
        rows.append([switch(name, replace(chosen, weapon=name), name == in_hand) for name in chosen.weapons[:5]])
    extras = [Button("Add words", chosen.tap(tap, "words"))] * bool(foes)
    extras += [switch("Every round", replace(chosen, keep=not chosen.keep), chosen.keep)] * (
        not chosen.actor.sheet.is_npc
    )
    rows += [extras] * bool(extras)
    terms = ", ".join(filter(None, [in_hand, f"{chosen.willpower} WP" * bool(spare), "every round" * chosen.keep]))
    states = [f"{plain(foe.name)}: {_as_seen(desk, foe)}" for foe in foes[:10]]
    lines = [f"{bold(chosen.actor.name)} attacks{f' ({plain(terms)})' * bool(terms)}.", small("\n".join(states))]
    lines.append("Tap a target to give the order." if foes else "Nobody is within reach of that weapon.")
    if len(foes) > 10:
        lines += [small("/attack reaches those who are not listed.")] * (len(foes) > 25)
        return Reply(
            "\n".join(lines), rows, Menu("Whom?", chosen.tap(tap, "strike"), {c.id: c.name for c in foes[:25]})
        )
    targets = [Button(foe.name, chosen.tap(tap, "strike", foe.id), "danger") for foe in foes]
    return Reply("\n".join(filter(None, lines)), [*rows, *in_rows(targets)])


@routes.on("words", reads=True)
def words(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    chosen = _Aim.read(desk, tap)
    if not (foes := {foe.id: foe.name for foe in chosen.foes(desk)[:25]}):
        raise Refused(STALE)
    return Reply(
        form=Form("Attack", chosen.tap(tap, "strike"), [Box("choice", "Target", required=True, choices=foes), _WORDS])
    )


@routes.on("strike", lean=True)
def strike(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    chosen = _Aim.read(desk, tap)
    order = chosen.order(answers.get("choice") or tap.args[4])
    order.text = names.clean_prose(answers.get("text"))
    reply = playing.give(desk, chosen.actor, order)
    if chosen.keep:
        standing.keep(desk, chosen.actor.sheet, chosen.order(order.target))
        reply.text += " And every round after, until the target is down or you use /orders clear."
    return reply


@routes.on("again", lean=True)
def same_again(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    actor = _actor(desk, tap)
    if actor.last_order is None:
        raise Refused(f"{actor.name} has no earlier order to repeat in this fight. Press Attack.")
    order = copied(actor.last_order)
    order.on_the_fallen = False
    if order.action == "attack" and not desk.scene.is_up(target := desk.scene.live[order.target]):
        raise Refused(f"{target.name} is already out of it. Press Attack to choose another.")
    return playing.give(desk, actor, order)


@routes.on("flee", lean=True)
@routes.on("hold", lean=True)
@routes.on("surrender", lean=True)
def simply(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return playing.give(desk, _actor(desk, tap), Order(action=tap.action))


@routes.on("else", reads=True)
def something_else(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    actor = _actor(desk, tap)
    labels = {"stunt": "Try a stunt", "hold": "Hold", "surrender": "Surrender"}
    labels |= {"hang": "Hang back"} if any(ask.who == actor.id and ask.shared for ask in desk.scene.live.asks) else {}
    hints = ["A stunt is anything in your own words, for the GM to judge."]
    hints += ["Hang back to hear the others first; I shall ping you on your turn."] * ("hang" in labels)
    hints += ["/orders sets standing orders, /away excuses you, and /help has the rest."]
    buttons = [Button(label, tap.then(action, actor.id)) for action, label in labels.items()]
    choices = {mark: label for mark, (label, _) in _ready_orders(desk, actor).items()}
    menu = Menu("Or choose one of these", tap.then("pick", actor.id), choices) if choices else None
    return Reply(f"What will {bold(actor.name)} do?\n" + small("\n".join(hints)), [buttons], menu)


def _ready_orders(desk: Desk, actor: Combatant) -> dict[str, tuple[str, Order]]:
    """Those of the game's own that she can give now, each with its words, by a mark that fits in a menu."""
    found = {}
    for order in desk.game.ready_orders(desk.scene, actor):
        with suppress(Refused):
            orders.check(desk.scene, actor, order)
            label = orders.in_words(desk.scene, order)
            found[digest(label)] = (label[0].upper() + label[1:], order)
    return dict(list(found.items())[:25])


@routes.on("pick", lean=True)
def pick(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    actor = _actor(desk, tap)
    if (chosen := _ready_orders(desk, actor).get(answers.get("choice", ""))) is None:
        raise Refused(STALE)
    return playing.give(desk, actor, chosen[1])


@routes.on("hang", lean=True)
def hang_back(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return playing.hang_back(desk, _actor(desk, tap))


@routes.on("stunt", reads=True)
def describe_stunt(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    actor = _actor(desk, tap)
    return Reply(
        form=Form("A stunt", tap.then("other", actor.id), [replace(_WORDS, label="What do you try?", required=True)])
    )


@routes.on("other", lean=True)
def stunt(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return playing.give(desk, _actor(desk, tap), Order(action="other", text=names.clean_prose(answers.get("text"))))


def _healing(patient: str, method: str) -> Order:
    return Order(action="heal", target=patient, options={"method": method})


def _could_heal(desk: Desk, medic: Sheet, patient: Sheet, method: str) -> bool:
    scene, order = desk.scene, _healing(patient.id, method)
    try:
        if scene.is_fighting(medic):
            orders.check(scene, desk.placed(medic), order)
        else:
            trial = replace(scene, dice=Cup(Luck(0)), events=[])
            healer = copied(medic)
            desk.game.heal(trial, healer, healer if patient is medic else copied(patient), order)
    except Refused:
        return False
    return True


def _offer_healing(desk: Desk, tap: Tap, medics: list[Sheet], patients: list[Sheet]) -> Reply:
    buttons = [
        Button(
            f"{label}: {patient.name}" + f" ({medic.name})" * (len(medics) > 1),
            tap.then("treat", medic.id, patient.id, method),
        )
        for medic in medics
        for patient in patients
        for method, label in desk.game.heal_methods.items()
        if _could_heal(desk, medic, patient, method)
    ]
    if not buttons:
        raise Refused("There is nobody whom you can help just now. /character show says what each wound needs.")
    return Reply("Whom will you see to?", in_rows(buttons[:25]))


@routes.on("heal", reads=True)
def heal(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    actor = _actor(desk, tap)
    return _offer_healing(desk, tap, [actor.sheet], [c.sheet for c in desk.scene.live.present if c.side == actor.side])


@routes.on("tend", reads=True)
def tend(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    free = [sheet for sheet in desk.scene.everyone() if not (sheet.is_npc or desk.scene.is_fighting(sheet))]
    return _offer_healing(desk, desk.latest.at, [sheet for sheet in free if sheet.player == desk.user], free)


@routes.on("treat")
def treat(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    desk.require_moment(tap)
    medic = desk.sheet(tap.args[0])
    if desk.scene.is_fighting(medic):
        _actor(desk, tap)
    return playing.treat(desk, medic.id, _healing(*tap.args[1:]))


@routes.on("answer", lean=True)
def answer(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    require_live(desk, tap)
    return playing.answer(desk, *tap.args)
