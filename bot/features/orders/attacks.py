"""The attack picker and its form. Each opens on the character's present order, and gives exactly what it shows."""

from dataclasses import dataclass, replace

from bot.features.orders import actors, playing, standing, writing
from bot.features.orders.actors import for_actor
from bot.interactions.routes import Answers, Routes
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.referee.documents import digest
from bot.voice.boards import state_of
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Button, ComponentId, Form, FormField, Menu, Reply, in_rows
from rules import orders, stunts, tactics
from rules.board import row_of
from rules.refusal import Refused
from rules.state import Combatant, Order

routes = Routes()

# What becomes of the character's standing attack. These are stored in buttons' ids.
_LEAVE, _UNTIL_DOWN, _UNTIL_HURT, _END = "", "k", "h", "x"


def _mark(weapon: str | None) -> str:
    return digest(weapon)[:6]


def _present_attack(actor: Combatant) -> Order | None:
    return actor.order if actor.order and actor.order.action == "attack" else actor.sheet.standing.keep


def _weapons(ctx: CommandContext, actor: Combatant) -> dict[str, str]:
    """The weapons that the character can use, as an order would name them, by mark. The empty mark is the usual one."""
    if not (foes := ctx.scene.foes(actor)):
        raise Refused("There is nobody to attack yet. A GM adds the enemy.")
    present, found = _present_attack(actor), {}
    for name in (None, *ctx.game.suggest(ctx.scene, actor.sheet, "weapon"), present.weapon if present else None):
        trial = Order(action="attack", target=foes[0].id, weapon=name)
        try:
            ctx.game.prepare(ctx.scene, actor, trial)
        except Refused:
            if name is None:
                raise
        else:
            found[_mark(name)] = found[_mark(trial.weapon)] = trial.weapon or ""
    return found


@dataclass
class _Aim:
    """The choices made so far, which travel in the buttons' ids."""

    actor: Combatant
    weapons: list[str]
    weapon: str
    willpower: int
    keep: str

    @classmethod
    def read(cls, ctx: CommandContext, actor: Combatant, pressed: ComponentId, answers: Answers) -> "_Aim":
        """Read the choices from a form's answers, or else from the button's id, or else from the present order."""
        marks = _weapons(ctx, actor)
        if len(pressed.args) > 1:
            _, mark, willpower, keep = pressed.args[:4]
        else:
            present, kept = _present_attack(actor) or Order(action="attack"), actor.sheet.standing.keep
            mark, willpower = _mark(present.weapon), str(present.willpower or 0)
            mark = mark if mark in marks else ""
            keep = _LEAVE if kept is None or actor.sheet.is_npc else _UNTIL_HURT if kept.until_severity else _UNTIL_DOWN
        if (weapon := marks.get(answers.get("weapon") or mark)) is None:
            raise Refused(STALE)
        return cls(actor, list(dict.fromkeys(marks.values())), weapon, int(answers.get("willpower") or willpower), keep)

    @property
    def repeats(self) -> bool:
        return self.keep in (_UNTIL_DOWN, _UNTIL_HURT)

    def how_often(self, ctx: CommandContext) -> str:
        if self.repeats:
            severity = tactics.next_bad_wound(ctx.scene, self.actor.sheet) if self.keep == _UNTIL_HURT else 0
            return f"every round, {standing.how_long(severity)}"
        return "this round only, which ends the standing order" if self.keep == _END else ""

    def then(self, pressed: ComponentId, action: str, last: str = "") -> ComponentId:
        return pressed.then(action, self.actor.id, _mark(self.weapon), self.willpower, self.keep, last)

    def order(self, target: str | None = None) -> Order:
        return Order(action="attack", target=target, weapon=self.weapon, willpower=self.willpower)

    def spare(self, ctx: CommandContext) -> int:
        return ctx.game.useful_willpower(ctx.scene, self.actor, self.order())

    def foes(self, ctx: CommandContext) -> list[Combatant]:
        scene, bound = ctx.scene, actors.commitment(ctx, self.actor, "attack")
        among = [scene.live[bound.target]] if bound else scene.foes(self.actor)
        return [foe for foe in among if tactics.can_attack(scene, self.actor, foe, self.order())]


def _as_seen(ctx: CommandContext, foe: Combatant) -> str:
    row = row_of(ctx.game, ctx.scene.live, foe)
    return state_of(row, placed=row.position is not None)


def _switches(ctx: CommandContext, pressed: ComponentId, chosen: _Aim, *, has_foes: bool) -> list[list[Button]]:
    def switch(label: str, to: _Aim, *, on: bool) -> Button:
        # Discord wants every id in a message to differ.
        return Button(label, to.then(pressed, "attack", digest(label)[:4]), "success" if on else "secondary")

    sheet, spare = chosen.actor.sheet, chosen.spare(ctx)
    willpower = [switch(f"{n} WP", replace(chosen, willpower=n), on=n == chosen.willpower) for n in range(spare + 1)]
    shown = chosen.weapons[:5] if chosen.weapon in chosen.weapons[:5] else [*chosen.weapons[:4], chosen.weapon]
    weapons = [switch(name, replace(chosen, weapon=name), on=name == chosen.weapon) for name in shown]
    extras = [Button("Add words", chosen.then(pressed, "words"))] if has_foes else []
    if not sheet.is_npc:
        off, until_hurt = _END if sheet.standing.keep else _LEAVE, chosen.keep == _UNTIL_HURT
        every_round = replace(chosen, keep=off if chosen.repeats else _UNTIL_DOWN)
        extras.append(switch("Every round", every_round, on=chosen.repeats))
        fighting_on = replace(chosen, keep=_UNTIL_DOWN if until_hurt else _UNTIL_HURT)
        extras.append(switch("Until hurt", fighting_on, on=until_hurt))
    extras += standing.stop_buttons(ctx, sheet)
    if len(actors.with_a_turn(ctx)) > 1:
        extras.append(Button("Someone else", pressed.then("whose")))
    return [*(row for row in (willpower, weapons) if len(row) > 1), *in_rows(extras)]


@routes.on("attack", reads=True)
@for_actor
def aim(ctx: CommandContext, pressed: ComponentId, answers: Answers, actor: Combatant) -> Reply:
    chosen = _Aim.read(ctx, actor, pressed, answers)
    foes, spare = chosen.foes(ctx), chosen.spare(ctx)
    chosen.willpower = min(chosen.willpower, spare)
    rows = _switches(ctx, pressed, chosen, has_foes=bool(foes))
    terms = [chosen.weapon, f"{chosen.willpower} WP" if spare else "", chosen.how_often(ctx)]
    in_hand = None if actor.order and standing.is_kept(ctx, actor.sheet, actor.order) else actor.order
    lines = [
        f"{bold(actor.name)} attacks ({plain(', '.join(filter(None, terms)))}).",
        small("\n".join(f"{plain(foe.name)}: {_as_seen(ctx, foe)}" for foe in foes[:10])),
        f"Order in hand: {plain(orders.in_words(ctx.scene, in_hand))}." if in_hand else "",
        standing.reminder(ctx, actor.sheet),
        plain(stunts.caution(ctx.scene, actor, "attack") or ""),
        "Tap a target to give the order." if foes else "Nobody is within reach of that weapon.",
        small("The words already written go with it.") if actor.coming_words.text else "",
        small("/attack reaches those who are not listed.") if len(foes) > 25 else "",
    ]
    text = "\n".join(filter(None, lines))
    if len(foes) > 10:
        return Reply(text, rows, Menu("Whom?", chosen.then(pressed, "strike"), {c.id: c.name for c in foes[:25]}))
    targets = [Button(foe.name, chosen.then(pressed, "strike", foe.id), "danger") for foe in foes]
    return Reply(text, [*rows, *in_rows(targets)])


@routes.on("whose", reads=True, guard=actors.require_this_round)
def whose(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    if not (among := actors.with_a_turn(ctx)):
        raise Refused(STALE)
    return actors.ask_which(pressed, "attack", among)


@routes.on("words", reads=True)
@for_actor
def form(ctx: CommandContext, pressed: ComponentId, answers: Answers, actor: Combatant) -> Reply:
    chosen = _Aim.read(ctx, actor, pressed, answers)
    armed = [replace(chosen, weapon=name) for name in chosen.weapons]
    if not (foes := list({foe.id: foe for one in (chosen, *armed) for foe in one.foes(ctx)}.values())[:25]):
        raise Refused(f"Nobody is within reach of {actor.name}. Press Something else.")
    targets, present = {foe.id: foe.name for foe in foes}, _present_attack(actor)
    target = present.target if present and present.target in targets else None
    notes = [chosen.how_often(ctx).capitalize(), stunts.caution(ctx.scene, actor, "attack")]
    note = ". ".join(filter(None, notes))
    fields = [FormField("choice", "Target", required=True, choices=targets, value=target or "", description=note)]
    if len(chosen.weapons) > 1:
        weapons = {_mark(name): name for name in chosen.weapons}
        fields.append(FormField("weapon", "Weapon", required=True, choices=weapons, value=_mark(chosen.weapon)))
    chosen.willpower = min(chosen.willpower, chosen.spare(ctx))
    if spare := max(one.spare(ctx) for one in armed):
        amounts = {str(n): f"{n} WP" for n in range(spare + 1)}
        fields.append(FormField("willpower", "WP", required=True, choices=amounts, value=str(chosen.willpower)))
    return Reply(form=Form(f"{actor.name} attacks", chosen.then(pressed, "strike"), [*fields, writing.field(actor)]))


@routes.on("strike")
@for_actor
def strike(ctx: CommandContext, pressed: ComponentId, answers: Answers, actor: Combatant) -> Reply:
    chosen = _Aim.read(ctx, actor, pressed, answers)
    order = chosen.order(answers.get("choice") or pressed.args[4])
    if (target := ctx.scene.live.get(order.target)) and not ctx.scene.is_up(target):
        raise Refused(f"{target.name} is already out of it. Choose another target.")
    if "text" in answers:
        order.text = writing.typed(actor, answers)
    reply = playing.give(ctx, actor, order)
    if chosen.repeats:
        standing.keep(ctx, actor.sheet, chosen.order(order.target))
        standing.set_until(ctx, actor.sheet, hurt=chosen.keep == _UNTIL_HURT)
    elif chosen.keep == _END:
        standing.drop(actor.sheet, "keep-attacking")
        reply.text += " The standing order is ended."
    return reply
