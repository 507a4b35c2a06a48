"""The state of the game, as `play --json` prints it."""

from typing import Any

from bot.features.characters import characters
from bot.referee.context import CommandContext
from rules import asks
from rules.board import awaited_in


async def glance(ctx: CommandContext) -> dict[str, Any]:
    """The latest fight and the characters, as the GM sees them: the `fight` and `characters` of a `Step`."""
    if not ctx.has_campaign:
        return {"fight": None, "characters": {}}
    scene, fight = ctx.scene, ctx.scene.fight
    found = {}
    for sheet in (await characters.current_sheets(ctx)).values():
        place = fight.get(sheet.id) if fight else None
        found[sheet.name] = {**ctx.game.glance(sheet, scene.place_of(sheet)), "gone": bool(place and place.gone)}
    if fight is None:
        return {"fight": None, "characters": found}
    for place in fight.combatants:
        if place.sheet.is_npc and place.removed:
            found.setdefault(place.name, {**ctx.game.glance(place.sheet, None), "gone": True})
    awaited = [c.name for c in fight.present if c.id in awaited_in(fight)]
    if not ctx.game.declares and fight.under_way:
        turn = asks.whose_turn(scene)
        awaited = [name for name in awaited if turn and name == turn.name]
    order = [c.name for c in fight.present]
    state = {"round": fight.round, "phase": fight.phase, "paused": fight.paused, "order": order, "waiting_on": awaited}
    return {"fight": state, "characters": found}
