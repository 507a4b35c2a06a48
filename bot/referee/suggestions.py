"""What autocomplete offers. It shows nothing that the caller could not see anyway."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from bot.referee import campaigns, fights
from bot.referee.calendar import zones
from bot.referee.desk import Desk
from rules.names import fold
from rules.refusal import Refused
from rules.state import Sheet

MOST = 25
_FIXED = {"deadline": ["24h", "12h", "2d", "90m", "none"], "away": ["1d", "3d", "1w", "2w", "back"]}


async def suggest(desk: Desk, kind: str, typed: str, filled: Mapping[str, str]) -> list[str]:
    """A kind that ends in a comma takes several names."""
    head, comma, last = typed.rpartition(",") if kind.endswith(",") else ("", "", typed)
    try:
        choices = list(dict.fromkeys(await _choices(desk, kind.rstrip(","), filled)))
    except Refused:
        return []
    wanted, already = fold(last), set(map(fold, head.split(",")))
    found = [choice for choice in choices if wanted in fold(choice) and fold(choice) not in already]
    found.sort(key=lambda choice: not fold(choice).startswith(wanted))
    return [whole for choice in found if len(whole := f"{head}{comma and ', '}{choice}") <= 100][:MOST]


async def _choices(desk: Desk, kind: str, filled: Mapping[str, str]) -> Iterable[str]:
    if kind in _FIXED:
        return _FIXED[kind]
    if kind == "zone":
        return zones()
    if kind == "campaign":
        return (await campaigns.run_by_caller(desk)).values()
    if kind == "fight":
        return await fights.elsewhere(desk) if desk.is_gm else []
    if kind == "template":
        return desk.campaign.templates if desk.is_gm else []
    if kind == "house-rule":
        return desk.game.house_rules
    if kind == "house-value":
        rule = desk.game.house_rules.get(filled.get("rule", ""))
        truths = ["true", "false"] if rule and isinstance(rule.default, bool) else []
        return [*(rule.words or truths or map(str, range(rule.low, rule.high + 1))), "default"] if rule else []
    return _from_the_game(desk, kind, filled)


def _from_the_game(desk: Desk, kind: str, filled: Mapping[str, str]) -> Iterable[str]:
    scene, sheet = desk.scene, _subject(desk, filled)
    if kind in ("character", "mine"):
        everyone = sorted(scene.everyone(), key=lambda other: not scene.place_of(other))
        return [other.name for other in everyone if kind == "character" or desk.may_act_for(other)]
    if kind == "combatant":
        return [c.name for c in desk.latest.fight.present]
    if kind == "target":
        place = scene.place_of(sheet) if sheet else None
        here = [c for c in scene.live.present if not c.gone and c is not place]
        return [c.name for c in sorted(here, key=lambda c: (not scene.is_up(c), bool(place and c.side == place.side)))]
    if kind == "side":
        return [*(c.side for c in scene.live.present), desk.game.player_side, desk.game.npc_side]
    return desk.game.suggest(scene, sheet, kind)


def _subject(desk: Desk, filled: Mapping[str, str]) -> Sheet | None:
    typed = filled.get("as") or filled.get("character")
    with suppress(Refused):
        return desk.actor(typed).sheet
    with suppress(Refused):
        return desk.character(typed)
    return None
