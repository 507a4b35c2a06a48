"""Giving an order by buttons, menus and forms."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from bot.features.orders import playing, standing
from bot.interactions.routes import Answers, Routes
from bot.referee import naming
from bot.referee.authority import STALE, require_live, require_moment
from bot.referee.context import CommandContext
from bot.referee.dice import CommandDice, RandomSource
from bot.referee.documents import digest
from bot.voice.boards import state_of
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Button, ComponentId, Form, FormField, Menu, Reply, in_rows
from rules import limits, names, orders, tactics
from rules.refusal import Refused
from rules.state import Action, Combatant, Order, Sheet, copied

routes = Routes()

_WORDS = FormField("text", "Your words", "Posted with the result. *Italics* and **bold** work.", most=limits.PROSE)


def _actor(ctx: CommandContext, pressed: ComponentId) -> Combatant:
    """Whom the order is for: the id's first argument, or on a public button whoever the caller is asked about."""
    if not ctx.scene.has_live_fight:
        raise Refused(STALE)
    require_moment(ctx, pressed)
    actor = (
        naming.placed(ctx, naming.sheet_by_id(ctx, pressed.args[0]))
        if pressed.args
        else next(iter(naming.asked(ctx)), None) or naming.actor(ctx, None)
    )
    if actor.acted and ctx.scene.is_up(actor):
        raise Refused(f"{actor.name} has no turn left in this round. Wait for the next, or order early with /attack.")
    if not ctx.scene.is_up(actor):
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
    def read(cls, ctx: CommandContext, pressed: ComponentId) -> "_Aim":
        actor = _actor(ctx, pressed)
        weapons = list(ctx.game.suggest(ctx.scene, actor.sheet, "weapon"))
        _, mark, willpower, keep = pressed.args[:4] or ("", "", "0", "")
        weapon = next((name for name in weapons if digest(name)[:6] == mark), None)
        if mark and weapon is None:
            raise Refused(STALE)
        return cls(actor, weapons, weapon, int(willpower), bool(keep))

    def then(self, pressed: ComponentId, action: str, last: str = "") -> ComponentId:
        mark = digest(self.weapon)[:6]
        return pressed.then(action, self.actor.id, mark, self.willpower, "k" if self.keep else "", last)

    def order(self, target: str | None = None) -> Order:
        return Order(action="attack", target=target, weapon=self.weapon, willpower=self.willpower or None)

    def foes(self, ctx: CommandContext) -> list[Combatant]:
        return [
            foe for foe in ctx.scene.foes(self.actor) if tactics.can_attack(ctx.scene, self.actor, foe, self.order())
        ]


def _as_seen(ctx: CommandContext, foe: Combatant) -> str:
    row = ctx.game.row(foe.sheet, foe, secrets=False)
    return state_of(row, placed=row.position is not None)


@routes.on("attack", reads=True)
def aim(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    chosen = _Aim.read(ctx, pressed)
    foes, spare = chosen.foes(ctx), ctx.game.spare_willpower(chosen.actor.sheet)

    def switch(label: str, to: _Aim, on: bool) -> Button:
        # Discord wants every id in a message to differ.
        return Button(label, to.then(pressed, "attack", digest(label)[:4]), "success" if on else "secondary")

    rows = []
    if spare:
        rows.append([switch(f"{n} WP", replace(chosen, willpower=n), n == chosen.willpower) for n in range(spare + 1)])
    in_hand = chosen.weapon or next(iter(chosen.weapons), None)
    if len(chosen.weapons) > 1:
        rows.append([switch(name, replace(chosen, weapon=name), name == in_hand) for name in chosen.weapons[:5]])
    extras = [Button("Add words", chosen.then(pressed, "words"))] if foes else []
    if not chosen.actor.sheet.is_npc:
        extras.append(switch("Every round", replace(chosen, keep=not chosen.keep), chosen.keep))
    if extras:
        rows.append(extras)

    terms = [in_hand, f"{chosen.willpower} WP" if spare else "", "every round" if chosen.keep else ""]
    how = f" ({plain(', '.join(filter(None, terms)))})" if any(terms) else ""
    states = [f"{plain(foe.name)}: {_as_seen(ctx, foe)}" for foe in foes[:10]]
    lines = [f"{bold(chosen.actor.name)} attacks{how}.", small("\n".join(states))]
    lines.append("Tap a target to give the order." if foes else "Nobody is within reach of that weapon.")
    if len(foes) > 25:
        lines.append(small("/attack reaches those who are not listed."))
    if len(foes) > 10:
        return Reply(
            "\n".join(lines), rows, Menu("Whom?", chosen.then(pressed, "strike"), {c.id: c.name for c in foes[:25]})
        )
    targets = [Button(foe.name, chosen.then(pressed, "strike", foe.id), "danger") for foe in foes]
    return Reply("\n".join(filter(None, lines)), [*rows, *in_rows(targets)])


@routes.on("words", reads=True)
def words(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    chosen = _Aim.read(ctx, pressed)
    if not (foes := {foe.id: foe.name for foe in chosen.foes(ctx)[:25]}):
        raise Refused(STALE)
    return Reply(
        form=Form(
            "Attack",
            chosen.then(pressed, "strike"),
            [FormField("choice", "Target", required=True, choices=foes), _WORDS],
        )
    )


@routes.on("strike")
def strike(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    chosen = _Aim.read(ctx, pressed)
    order = chosen.order(answers.get("choice") or pressed.args[4])
    order.text = names.clean_prose(answers.get("text"))
    reply = playing.give(ctx, chosen.actor, order)
    if chosen.keep:
        standing.keep(ctx, chosen.actor.sheet, chosen.order(order.target))
        reply.text += " And every round after, until the target is down or you use /orders clear."
    return reply


@routes.on("again")
def same_again(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    actor = _actor(ctx, pressed)
    if actor.last_order is None:
        raise Refused(f"{actor.name} has no earlier order to repeat in this fight. Press Attack.")
    order = copied(actor.last_order)
    order.on_the_fallen = False
    if order.action == "attack" and not ctx.scene.is_up(target := ctx.scene.live[order.target]):
        raise Refused(f"{target.name} is already out of it. Press Attack to choose another.")
    return playing.give(ctx, actor, order)


@routes.on("flee")
@routes.on("hold")
@routes.on("surrender")
def simply(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return playing.give(ctx, _actor(ctx, pressed), Order(action=cast(Action, pressed.action)))


@routes.on("else", reads=True)
def something_else(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    actor = _actor(ctx, pressed)
    labels = {"stunt": "Try a stunt", "hold": "Hold", "surrender": "Surrender"}
    labels |= {"hang": "Hang back"} if any(ask.who == actor.id and ask.shared for ask in ctx.scene.live.asks) else {}
    hints = ["A stunt is anything in your own words, for the GM to judge."]
    if "hang" in labels:
        hints.append("Hang back to hear the others first; I shall ping you on your turn.")
    hints += ["/orders sets standing orders, /away excuses you, and /help has the rest."]
    buttons = [Button(label, pressed.then(action, actor.id)) for action, label in labels.items()]
    choices = {mark: label for mark, (label, _) in _ready_orders(ctx, actor).items()}
    menu = Menu("Or choose one of these", pressed.then("pick", actor.id), choices) if choices else None
    return Reply(f"What will {bold(actor.name)} do?\n" + small("\n".join(hints)), [buttons], menu)


def _ready_orders(ctx: CommandContext, actor: Combatant) -> dict[str, tuple[str, Order]]:
    """Those of the game's own that she can give now, each with its words, by a mark that fits in a menu."""
    found = {}
    for order in ctx.game.ready_orders(ctx.scene, actor):
        with suppress(Refused):
            orders.check(ctx.scene, actor, order)
            label = orders.in_words(ctx.scene, order)
            found[digest(label)] = (label[0].upper() + label[1:], order)
    return dict(list(found.items())[:25])


@routes.on("pick")
def pick(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    actor = _actor(ctx, pressed)
    if (chosen := _ready_orders(ctx, actor).get(answers.get("choice", ""))) is None:
        raise Refused(STALE)
    return playing.give(ctx, actor, chosen[1])


@routes.on("hang")
def hang_back(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return playing.hang_back(ctx, _actor(ctx, pressed))


@routes.on("stunt", reads=True)
def describe_stunt(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    actor = _actor(ctx, pressed)
    return Reply(
        form=Form(
            "A stunt", pressed.then("other", actor.id), [replace(_WORDS, label="What do you try?", required=True)]
        )
    )


@routes.on("other")
def stunt(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return playing.give(ctx, _actor(ctx, pressed), Order(action="other", text=names.clean_prose(answers.get("text"))))


def _healing(patient: str, method: str) -> Order:
    return Order(action="heal", target=patient, options={"method": method})


def _could_heal(ctx: CommandContext, medic: Sheet, patient: Sheet, method: str) -> bool:
    scene, order = ctx.scene, _healing(patient.id, method)
    try:
        if scene.is_fighting(medic):
            orders.check(scene, naming.placed(ctx, medic), order)
        else:
            trial = replace(scene, dice=CommandDice(RandomSource(0)), events=[])
            healer = copied(medic)
            ctx.game.heal(trial, healer, healer if patient is medic else copied(patient), order)
    except Refused:
        return False
    return True


def _offer_healing(ctx: CommandContext, pressed: ComponentId, medics: list[Sheet], patients: list[Sheet]) -> Reply:
    buttons = [
        Button(
            f"{label}: {patient.name}" + (f" ({medic.name})" if len(medics) > 1 else ""),
            pressed.then("treat", medic.id, patient.id, method),
        )
        for medic in medics
        for patient in patients
        for method, label in ctx.game.heal_methods.items()
        if _could_heal(ctx, medic, patient, method)
    ]
    if not buttons:
        raise Refused("There is nobody whom you can help just now. /character show says what each wound needs.")
    return Reply("Whom will you see to?", in_rows(buttons[:25]))


@routes.on("heal", reads=True)
def heal(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    actor = _actor(ctx, pressed)
    return _offer_healing(
        ctx, pressed, [actor.sheet], [c.sheet for c in ctx.scene.live.present if c.side == actor.side]
    )


@routes.on("tend", reads=True)
def tend(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    free = [sheet for sheet in ctx.scene.everyone() if not (sheet.is_npc or ctx.scene.is_fighting(sheet))]
    return _offer_healing(ctx, ctx.latest.at, [sheet for sheet in free if sheet.player == ctx.user], free)


@routes.on("treat")
def treat(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    require_moment(ctx, pressed)
    medic = naming.sheet_by_id(ctx, pressed.args[0])
    if ctx.scene.is_fighting(medic):
        _actor(ctx, pressed)
    return playing.treat(ctx, medic.id, _healing(*pressed.args[1:]))


@routes.on("answer")
def answer(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    require_live(ctx, pressed)
    return playing.answer(ctx, *pressed.args)
