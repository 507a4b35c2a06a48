"""What players do: orders, answers, healing and plain rolls."""

from bot.referee import naming
from bot.referee.authority import STALE, is_gm, may_act_for, require_gm
from bot.referee.context import CommandContext
from bot.voice.markup import bold, plain
from bot.voice.messages import Reply
from rules import names, orders
from rules.events import Spoke
from rules.options import Options
from rules.refusal import Refused
from rules.state import Action, Combatant, Order


def order(
    ctx: CommandContext,
    as_: str | None,
    action: Action,
    target: str | None = None,
    *,
    weapon: str | None = None,
    willpower: int | None = None,
    text: str | None = None,
    options: Options | None = None,
    intent: bool = False,
) -> Reply:
    actor = naming.actor(ctx, as_)
    if target and action in ("flee", "hold", "surrender"):
        raise Refused(f"To {action} takes no target. Leave that option out.")
    given = Order(
        action=action,
        target=ctx.scene.find_combatant(target).id if target else None,
        weapon=weapon,
        willpower=willpower,
        text=names.clean_prose(text),
        options=dict(options or {}),
        intent=intent,
    )
    return give(ctx, actor, given)


def give(ctx: CommandContext, actor: Combatant, given: Order) -> Reply:
    scene, fight = ctx.scene, ctx.scene.live
    # A GM who has stopped the fight to put things right may change even a declared order.
    overruled = is_gm(ctx) and fight.paused and actor.declared and not actor.acted
    if overruled:
        actor.order = None
    replaced = actor.order is not None and not actor.declared
    orders.give(scene, actor, given)
    assert actor.order is not None
    if overruled:
        ctx.game.declare(scene, actor, actor.order)
    if actor.sheet.player == ctx.user:
        actor.tactic = None
    ctx.label = f"the order for {actor.name}"
    notes = {
        " That is for next round.": actor.acted,
        " It replaces the earlier order.": replaced,
        " That is your own side, you know.": given.action == "attack" and fight[given.target].side == actor.side,
        " It waits until the fight is resumed.": fight.paused,
        " It waits until the fight begins.": not fight.under_way,
    }
    said = "".join(note for note, applies in notes.items() if applies)
    if given.action != "flee" and (caution := ctx.game.caution(scene, actor)):
        said += f" But {plain(caution)}"
    return Reply(f"Noted: {bold(actor.name)} will {plain(orders.in_words(scene, actor.order))}.{said}")


def heal(
    ctx: CommandContext, as_: str | None, target: str, willpower: int | None, text: str | None, options: Options
) -> Reply:
    scene = ctx.scene
    medic, patient = scene.at_hand(naming.character(ctx, as_)), scene.at_hand(naming.find(ctx, target))
    given = Order(
        action="heal", target=patient.id, willpower=willpower, text=names.clean_prose(text), options=dict(options)
    )
    return treat(ctx, medic.id, given)


def treat(ctx: CommandContext, medic_id: str, given: Order) -> Reply:
    scene = ctx.scene
    medic, patient = scene.sheet(medic_id), scene.sheet(given.target)
    if medic is None or patient is None:
        raise Refused(STALE)
    if scene.is_fighting(scene.at_hand(medic)) or scene.is_fighting(scene.at_hand(patient)):
        naming.placed(ctx, patient)
        return give(ctx, naming.placed(ctx, medic), given)
    if given.text:
        scene.tell(Spoke(medic.name, given.text))
    ctx.game.heal(scene, medic, patient, given)
    ctx.label = f"the healing of {patient.name} by {medic.name}"
    return Reply("Done. The result is in the channel.")


def hang_back(ctx: CommandContext, actor: Combatant) -> Reply:
    orders.hang_back(ctx.scene, actor)
    ctx.label = f"the hanging back of {actor.name}"
    return Reply(f"{bold(actor.name)} will hear the others first. I shall ping you when it is your turn.")


def answer(ctx: CommandContext, key: str, choice: str) -> Reply:
    fight = ctx.scene.live
    ask = next((ask for ask in fight.asks if ask.key == key and choice in ask.choices), None)
    if ask is None:
        raise Refused(STALE)
    if ask.gm:
        require_gm(ctx)
    elif ask.who and not may_act_for(ctx, fight[ask.who].sheet):
        raise Refused(
            f"That is asked of {fight[ask.who].name}, who is not your character. /waiting says what waits on you."
        )
    orders.answer(ctx.scene, ask, choice)
    ctx.label = f"the answer for {fight[ask.who].name}" if ask.who else f"“{ask.choices[choice]}”"
    return Reply(f"Noted: {plain(ask.choices[choice])}.")
