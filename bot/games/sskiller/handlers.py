"""The commands that only SSKiller has."""

from typing import cast

from bot.features.approval.approval import require_approved
from bot.features.characters import characters
from bot.features.gm import gm
from bot.features.orders import playing
from bot.referee import naming
from bot.referee.authority import is_gm, require_game
from bot.referee.context import CommandContext
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules.events import Spoke
from rules.names import clean_prose
from rules.options import Options
from rules.sskiller import gm_rulings, mishaps, powers, questions, waiting
from rules.sskiller.game import SSKiller
from rules.sskiller.state import Brawler, Creature
from rules.state import Action, Order


def edit(ctx: CommandContext, as_: str | None, name: str | None, options: Options) -> Reply:
    require_game(ctx, SSKiller, "hero")
    return characters.edit(ctx, as_, name, options)


def order(
    ctx: CommandContext, as_: str | None, action: Action, target: str | None, text: str | None, options: Options
) -> Reply:
    """The action has its command's name."""
    require_game(ctx, SSKiller, action)
    return playing.order(ctx, as_, action, target, text=text, options=options)


def cast_spell(ctx: CommandContext, as_: str | None, target: str | None, text: str | None, options: Options) -> Reply:
    """An order for someone in a fight, even one that has not begun; otherwise it is cast at once."""
    require_game(ctx, SSKiller, "cast")
    scene = ctx.scene
    on_the_spot = scene.has_live_fight and as_ is None and naming.asked(ctx)
    if on_the_spot or scene.place_of(caster := scene.at_hand(naming.character(ctx, as_))):
        actor = cast(Brawler, naming.actor(ctx, as_))
        reply = playing.order(ctx, as_, "cast", target, text=text, options=options)
        if actor.order and questions.is_vague(scene, actor, actor.order):
            reply.text += "\nThat spell is new and has no `effect`, so it harms nobody unless the GM defines it."
        return reply
    require_approved(ctx, caster)
    subject = scene.at_hand(naming.find(ctx, target)) if target else None
    if subject and scene.is_fighting(subject):
        naming.placed(ctx, caster)
    if prose := clean_prose(text):
        scene.tell(Spoke(caster.name, prose))
    spell = Order(action="cast", options=dict(options))
    gm_rulings.use_at_once(scene, cast(Creature, caster), cast(Creature | None, subject), spell)
    ctx.describe(f"the spell of {caster.name}", actor=caster.id)
    return Reply("Done. The result is in the channel.")


def list_powers(ctx: CommandContext) -> Reply:
    require_game(ctx, SSKiller, "cast")
    shelves: dict[powers.Shelf, str] = {"spells": "Spells", "hero-skills": "Hero skills of the GM's own"}
    lines = []
    for shelf, heading in shelves.items():
        if known := powers.known(ctx.scene, shelf).values():
            lines += [bold(heading), *(f"- {plain(power.name)}: {power.terms}" for power in known)]
    if is_gm(ctx) and (private := powers.unannounced(ctx.scene).values()):
        lines += [bold("Private until first cast"), *(f"- {plain(power.name)}: {power.terms}" for power in private)]
    return Reply(
        "\n".join([*lines, small("Any other spell waits for the GM's ruling the first time that it is cast.")])
    )


def _brawler(ctx: CommandContext, typed: str) -> Brawler:
    return cast(Brawler, naming.placed(ctx, gm.subject(ctx, typed)))


def define(ctx: CommandContext, shelf: powers.Shelf, name: str, options: Options) -> Reply:
    require_game(ctx, SSKiller, "gm sskiller")
    told = len(ctx.scene.events)
    powers.define(ctx.scene, shelf, name, options)
    return Reply(gm.DONE if ctx.scene.events[told:] else "Done. Nothing is announced until that spell is cast.")


def fire(ctx: CommandContext, waiter: str, cause: str | None) -> Reply:
    require_game(ctx, SSKiller, "gm sskiller")
    culprit = cast(Brawler, ctx.scene.find_combatant(cause)) if cause else None
    waiting.fire(ctx.scene, _brawler(ctx, waiter), culprit)
    return Reply("It happens when the fight is resumed." if ctx.scene.live.paused else gm.DONE)


def choose_mishap(ctx: CommandContext, result: str, coming: bool) -> Reply:
    require_game(ctx, SSKiller, "gm sskiller")
    ctx.describe("the GM's choice of mishap")
    mishaps.choose(ctx.scene, result, coming=coming)
    return Reply(gm.DONE)


def waive(ctx: CommandContext, runner: str) -> Reply:
    require_game(ctx, SSKiller, "gm sskiller")
    gm_rulings.waive(ctx.scene, _brawler(ctx, runner))
    return Reply(gm.DONE)


def place(ctx: CommandContext, who: str, position: int) -> Reply:
    require_game(ctx, SSKiller, "gm sskiller")
    gm_rulings.place(ctx.scene, cast(list[Brawler], ctx.scene.find_combatants(who)), position)
    return Reply(gm.DONE)
