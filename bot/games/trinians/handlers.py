"""The commands that only St. Trinians has."""

from typing import cast

from bot.features.gm import gm
from bot.referee.context import Desk
from bot.voice.markup import bold
from bot.voice.messages import Reply
from rules.names import clean_prose
from rules.trinians import combat, opening, ritual
from rules.trinians import desk as rulings
from rules.trinians.game import Trinians
from rules.trinians.state import Fighter, Girl, How


def _girl(desk: Desk, command: str, as_: str | None) -> Girl:
    desk.require_game(Trinians, command)
    return cast(Girl, desk.scene.at_hand(desk.character(as_)))


def defend(desk: Desk, as_: str | None, how: How | None, willpower: int | None) -> Reply:
    desk.require_game(Trinians, "defend")
    scene = desk.scene
    own = [cast(Girl, sheet) for sheet in scene.everyone() if sheet.player == desk.user]
    attacked = [girl for girl in own if as_ is None and combat.is_attacked(scene, girl)]
    girl = attacked[0] if attacked else _girl(desk, "defend", as_)
    desk.label = f"the defence of {girl.name}"
    if combat.defend(scene, girl, how, willpower):
        return Reply(f"Noted: {bold(girl.name)} defends.")
    standing = "always ask me" if girl.defence == "ask" else girl.defence
    extra = f", with {girl.defence_willpower} WP on the next defence roll only" if girl.defence_willpower else ""
    return Reply(f"No attack is waiting, so the standing defence of {bold(girl.name)} is now **{standing}**{extra}.")


def goad(desk: Desk, as_: str | None, target: str, text: str) -> Reply:
    desk.require_game(Trinians, "goad")
    opening.goad(desk.scene, desk.actor(as_), desk.scene.find_combatant(target), clean_prose(text))
    return Reply("Goaded. The GM will say whether it is taken.")


def start_ritual(desk: Desk, as_: str | None) -> Reply:
    ritual.start(desk.scene, _girl(desk, "ritual", as_))
    return Reply("Started. When the witches have joined, use /ritual finish.")


def join_ritual(desk: Desk, as_: str | None, recipient: str | None, willpower: int) -> Reply:
    witch = _girl(desk, "ritual", as_)
    ritual.join(
        desk.scene,
        witch,
        cast(Girl, desk.find(recipient)) if recipient else ritual.only_recipient(desk.scene),
        willpower,
    )
    return Reply(f"{bold(witch.name)} is in the circle.")


def _recipient(desk: Desk, as_: str | None) -> Girl:
    desk.require_game(Trinians, "ritual")
    own = [s for s in cast(list[Girl], desk.scene.everyone()) if s.player == desk.user and s.ritual is not None]
    return _girl(desk, "ritual", own[0].name if as_ is None and len(own) == 1 else as_)


def finish_ritual(desk: Desk, as_: str | None) -> Reply:
    ritual.finish(desk.scene, _recipient(desk, as_))
    return Reply("Finished. The result is in the channel.")


def cancel_ritual(desk: Desk, as_: str | None) -> Reply:
    ritual.cancel(desk.scene, _recipient(desk, as_))
    return Reply("Called off.")


def change_willpower(desk: Desk, typed: str, change: int) -> Reply:
    desk.require_game(Trinians, "gm willpower")
    rulings.change_willpower(desk.scene, cast(Girl, gm.subject(desk, typed)), change)
    return Reply(gm.DONE)


def block_path(desk: Desk, runner: str, blockers: str | None) -> Reply:
    desk.require_game(Trinians, "gm path")
    fighter = cast(Fighter, desk.placed(gm.subject(desk, runner)))
    rulings.block_path(desk.scene, fighter, cast(list[Fighter], desk.scene.find_combatants(blockers)))
    return Reply(gm.DONE)
