"""Adding an NPC by name: a new one, a kept one or a template, to the fight or else to the campaign."""

from collections.abc import Mapping

from bot.features.characters import templates
from bot.features.npcs import kept
from bot.features.npcs.templates import use_template
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.voice.markup import bold
from bot.voice.messages import Reply
from rules import names, roster
from rules.options import Options
from rules.refusal import Refused
from rules.state import Sheet, Tactic

commands = Commands(only="gm")


def is_known(ctx: CommandContext, name: str) -> bool:
    """Whether the name alone says what to add."""
    return kept.called(ctx, name) is not None or _is_template(ctx, name)


def _is_template(ctx: CommandContext, name: str) -> bool:
    return names.fold(name) in map(names.fold, templates.saved(ctx))


def known_names(ctx: CommandContext, filled: Mapping[str, str]) -> list[str]:
    free = [sheet.name for sheet in kept.current(ctx) if not ctx.scene.place_of(sheet)]
    return [*free, *templates.saved(ctx)] if is_gm(ctx) else []


@commands.slash(
    "npc add",
    "Add an NPC to the fight; with no fight, keep one in secret",
    name=("A new name, or a kept NPC's or a template's", completers.one_of(known_names)),
)
def add_in_any_game(
    ctx: CommandContext,
    name: str,
    count: Count = 1,
    tactic: Tactic | None = None,
    side: str | None = None,
    *,
    options: Options,
) -> Reply:
    """Add an NPC. In a game that makes NPCs with a command of its own, it must be a kept one or a template."""
    if (advice := ctx.game.instead.get("npc")) and (options or not is_known(ctx, name)):
        known = "Here /npc add takes only the name of a kept NPC or a template."
        raise Refused(f"This campaign plays {ctx.game.title}. {advice} {known}")
    return add(ctx, name, count, tactic, side, options=options)


def add(
    ctx: CommandContext,
    name: str,
    count: Count = 1,
    tactic: Tactic | None = None,
    side: str | None = None,
    *,
    options: Options,
) -> Reply:
    """Add an NPC. With no options, the name means a kept NPC if there is one, or failing that a template."""
    known = kept.called(ctx, name)
    if known and not options:
        return _add_kept(ctx, known, count, tactic, side)
    if known and count == 1:
        raise Refused(
            f"{known.name} is a kept NPC, and has a sheet already. /npc add with just the name brings that one into "
            "a fight. For somebody new, choose another name."
        )
    if not options and _is_template(ctx, name):
        return _add_from_template(ctx, name, count, tactic, side)
    model = ctx.game.make("", names.clean_name(name), None, options)
    caution = _caution(ctx, model.name) if count == 1 else ""
    if ctx.scene.has_live_fight:
        roster.add_npcs(ctx.scene, model, count, tactic, side)
        times = f" × {count}" if count > 1 else ""
        reply = Reply(f"Added: {bold(model.name)}{times}, with the {tactic or 'grudge'} tactic.")
    else:
        reply = kept.make(ctx, model, count, tactic, side)
    reply.text += caution
    return reply


def _add_kept(ctx: CommandContext, sheet: Sheet, count: int, tactic: Tactic | None, side: str | None) -> Reply:
    if ctx.scene.has_live_fight:
        return kept.enter(ctx, sheet, count, tactic, side)
    if count > 1 or not (tactic or side):
        raise Refused(f"{sheet.name} is kept already, and there is no fight here to join. /fight start opens one.")
    return kept.change_habits(ctx, sheet, tactic, side)


def _add_from_template(ctx: CommandContext, name: str, count: int, tactic: Tactic | None, side: str | None) -> Reply:
    if ctx.scene.has_live_fight:
        return use_template(ctx, name, count, tactic, side)
    model, saved_tactic = templates.template_named(ctx, name)
    return kept.make(ctx, model, count, tactic or saved_tactic, side or templates.saved(ctx)[model.name].side)


def _caution(ctx: CommandContext, name: str) -> str:
    """A line to say that this is somebody new, if the GM may have meant an earlier NPC."""
    if alike := names.word_matches(name, kept.current(ctx), lambda sheet: sheet.name):
        return f"\n**This is somebody new.** If you meant {bold(alike[0].name)}, use /gm undo and give the whole name."
    scene = ctx.scene
    latest = [c.name for c in scene.fight.combatants if c.sheet.is_npc] if scene.fight else []
    if names.exact_matches(name, latest, str):
        advice = "To have that one instead, use /gm undo and then `/npc keep`."
    elif names.exact_matches(name, ctx.state(kept.EarlierNpcs).earlier_npcs, str):
        advice = "`/npc keep` makes an NPC last."
    else:
        return ""
    return f"\n**This is a fresh one, unhurt,** since the earlier {bold(name)} was not kept. {advice}"
