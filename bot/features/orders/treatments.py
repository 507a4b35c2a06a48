"""The treatments that a medic could give, as buttons."""

from dataclasses import replace

from bot.referee import naming
from bot.referee.context import CommandContext
from bot.referee.dice import CommandDice, RandomSource
from bot.voice.markup import bold, plain
from bot.voice.messages import Button, ComponentId, Reply, in_rows
from rules import orders
from rules.refusal import Refused
from rules.state import Order, Sheet, copied


def order_for(patient: str, method: str) -> Order:
    return Order(action="heal", target=patient, options={"method": method})


def _could_heal(ctx: CommandContext, medic: Sheet, patient: Sheet, method: str) -> bool:
    scene, order = ctx.scene, order_for(patient.id, method)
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


def button(ctx: CommandContext, medic: Sheet, patient: Sheet, method: str, note: str = "") -> Button:
    at = ctx.fight_record.at if ctx.fight_record else ComponentId("")
    # A private button works once, so the last argument tells a second first aid from the first.
    pressed = at.then("treat", medic.id, patient.id, method, ctx.request.key[-6:])
    return Button(f"{ctx.game.heal_methods[method]}: {patient.name}{note}", pressed)


def buttons(ctx: CommandContext, medics: list[Sheet], patients: list[Sheet]) -> list[Button]:
    return [
        button(ctx, medic, patient, method, f" ({medic.name})" if len(medics) > 1 else "")
        for medic in medics
        for patient in patients
        for method in ctx.game.heal_methods
        if _could_heal(ctx, medic, patient, method)
    ][:25]


def at_leisure(ctx: CommandContext) -> list[Sheet]:
    """The players' characters who are in no fight."""
    return [sheet for sheet in ctx.scene.everyone() if not (sheet.is_npc or ctx.scene.is_fighting(sheet))]


def receipt(ctx: CommandContext, medic: Sheet, patient: Sheet) -> Reply:
    """After a treatment outside a fight: what the patient still needs, and what the caller can try next."""
    lines, free = ["Done. The result is in the channel."], at_leisure(ctx)
    if not patient.is_npc and (need := ctx.game.need(ctx.scene, patient)):
        lines.append(f"{bold(patient.name)} still needs {plain(need.need)}.")
    medics = [medic, *(sheet for sheet in free if sheet.player == ctx.user and sheet is not medic)]
    if more := buttons(ctx, medics, [patient, *(sheet for sheet in free if sheet is not patient)])[:20]:
        lines.append("Whom will you see to next?")
    return Reply("\n".join(lines), in_rows(more))
