"""The commands that only St. Trinians has."""

from typing import cast

from bot.features.approval.approval import require_approved
from bot.features.gm import gm
from bot.referee import naming
from bot.referee.authority import require_game
from bot.referee.context import CommandContext
from bot.voice.markup import bold
from bot.voice.messages import Reply
from rules.names import clean_prose
from rules.trinians import combat, gm_rulings, opening, ritual
from rules.trinians.game import Trinians
from rules.trinians.state import Fighter, Girl, How


def _girl(ctx: CommandContext, command: str, as_: str | None) -> Girl:
    require_game(ctx, Trinians, command)
    return cast(Girl, ctx.scene.at_hand(naming.character(ctx, as_)))


def defend(ctx: CommandContext, as_: str | None, how: How | None, willpower: int | None) -> Reply:
    require_game(ctx, Trinians, "defend")
    scene = ctx.scene
    own = [cast(Girl, sheet) for sheet in scene.everyone() if sheet.player == ctx.user]
    attacked = [girl for girl in own if as_ is None and combat.is_attacked(scene, girl)]
    girl = attacked[0] if attacked else _girl(ctx, "defend", as_)
    ctx.describe(f"the defence of {girl.name}", actor=girl.id)
    if combat.defend(scene, girl, how, willpower):
        return Reply(f"Noted: {bold(girl.name)} defends.")
    standing = "always ask me" if girl.defence == "ask" else girl.defence
    extra = f", with {girl.defence_willpower} WP on the next defence roll only" if girl.defence_willpower else ""
    return Reply(f"No attack is waiting, so the standing defence of {bold(girl.name)} is now **{standing}**{extra}.")


def goad(ctx: CommandContext, as_: str | None, target: str, text: str) -> Reply:
    require_game(ctx, Trinians, "goad")
    opening.goad(ctx.scene, naming.actor(ctx, as_), ctx.scene.find_combatant(target), clean_prose(text))
    return Reply("Goaded. The GM will say whether it is taken.")


def start_ritual(ctx: CommandContext, as_: str | None) -> Reply:
    ritual.start(ctx.scene, _girl(ctx, "ritual", as_))
    return Reply("Started. When the witches have joined, use /ritual finish.")


def join_ritual(ctx: CommandContext, as_: str | None, recipient: str | None, willpower: int) -> Reply:
    require_approved(ctx, witch := _girl(ctx, "ritual", as_))
    ritual.join(
        ctx.scene,
        witch,
        cast(Girl, naming.find(ctx, recipient)) if recipient else ritual.only_recipient(ctx.scene),
        willpower,
    )
    return Reply(f"{bold(witch.name)} is in the circle.")


def _recipient(ctx: CommandContext, as_: str | None) -> Girl:
    require_game(ctx, Trinians, "ritual")
    own = [s for s in cast(list[Girl], ctx.scene.everyone()) if s.player == ctx.user and s.ritual is not None]
    return _girl(ctx, "ritual", own[0].name if as_ is None and len(own) == 1 else as_)


def finish_ritual(ctx: CommandContext, as_: str | None) -> Reply:
    ritual.finish(ctx.scene, _recipient(ctx, as_))
    return Reply("Finished. The result is in the channel.")


def cancel_ritual(ctx: CommandContext, as_: str | None) -> Reply:
    ritual.cancel(ctx.scene, _recipient(ctx, as_))
    return Reply("Called off.")


def change_willpower(ctx: CommandContext, typed: str, change: int) -> Reply:
    require_game(ctx, Trinians, "gm willpower")
    girl = cast(Girl, gm.subject(ctx, typed))
    gm_rulings.change_willpower(ctx.scene, girl, change)
    return gm.changed(ctx, girl)


def block_path(ctx: CommandContext, runner: str, blockers: str | None) -> Reply:
    require_game(ctx, Trinians, "gm path")
    fighter = cast(Fighter, naming.placed(ctx, gm.subject(ctx, runner)))
    gm_rulings.block_path(ctx.scene, fighter, cast(list[Fighter], ctx.scene.find_combatants(blockers)))
    return Reply(gm.DONE)
