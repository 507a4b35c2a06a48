"""Who is in an encounter. Each is looked up when it is wanted, so it has its latest sheet and wounds."""

from collections.abc import Mapping

from bot.features.characters import templates
from bot.features.npcs import kept
from bot.features.npcs.kept import Habits
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import CampaignSettings
from rules import names, roster
from rules.refusal import Refused
from rules.scene import Scene
from rules.state import Data, Sheet, Tactic


class Foe(Data, kw_only=True):
    """One line of an encounter. It has a kept NPC's id, a template's name or a ready-made enemy's."""

    kept: str = ""
    template: str = ""
    ready: str = ""
    count: int = 1
    # None is the NPC's own.
    tactic: Tactic | None = None
    side: str | None = None

    @property
    def is_itself(self) -> bool:
        """Whether it is the kept NPC in person, and not copies."""
        return bool(self.kept) and self.count == 1


class Encounters(CampaignSettings, kw_only=True):
    encounters: dict[str, list[Foe]] = {}


def prepared(ctx: CommandContext) -> dict[str, list[Foe]]:
    return ctx.state(Encounters).encounters


def _choices(ctx: CommandContext) -> dict[str, Foe]:
    """All that an encounter can hold, by name.

    A kept NPC hides a template of its name, and a template a ready-made enemy.
    """
    found: dict[str, tuple[str, Foe]] = {}
    for name, foe in (
        *((sheet.name, Foe(kept=sheet.id)) for sheet in kept.current(ctx)),
        *((name, Foe(template=name)) for name in templates.saved(ctx)),
        *((name, Foe(ready=name)) for name in ctx.game.ready_enemies),
    ):
        found.setdefault(names.fold(name), (name, foe))
    return dict(found.values())


def on_offer(ctx: CommandContext, filled: Mapping[str, str]) -> list[str]:
    return list(_choices(ctx)) if is_gm(ctx) else []


def named(ctx: CommandContext, typed: str) -> Foe:
    choices = _choices(ctx)
    return choices[names.pick_word(typed, choices, "kept NPC, template or ready-made enemy")]


def sheet_of(ctx: CommandContext, scene: Scene, foe: Foe) -> Sheet | None:
    """The foe's sheet, or None if it no longer exists, as when a template has been deleted."""
    if foe.kept:
        return scene.sheet(foe.kept) if foe.kept in scene.cast else None
    if foe.template in templates.saved(ctx):
        return templates.template_named(ctx, foe.template)[0]
    if foe.ready in ctx.game.ready_enemies:
        sheet: Sheet = ctx.game.make("", foe.ready, None, ctx.game.ready_enemies[foe.ready])
        return sheet
    return None


def name_of(ctx: CommandContext, foe: Foe) -> str:
    sheet = sheet_of(ctx, ctx.scene, foe)
    return sheet.name if sheet else foe.template or foe.ready or "Somebody"


def habits_of(ctx: CommandContext, foe: Foe) -> Habits:
    """The encounter's tactic and side, or else the NPC's own."""
    own = ctx.state(kept.KeptNpcs).npc_habits.get(foe.kept) or templates.saved(ctx).get(foe.template) or Habits()
    return Habits(tactic=foe.tactic or own.tactic, side=foe.side or own.side)


def bring_in(ctx: CommandContext, scene: Scene, encounter: str) -> None:
    """Add them all to the scene's live fight."""
    for foe in prepared(ctx)[encounter]:
        if (sheet := sheet_of(ctx, scene, foe)) is None:
            missing = f"{name_of(ctx, foe)} is in {encounter}, but no longer exists."
            raise Refused(f"{missing} /encounter delete takes an NPC out.")
        habits = habits_of(ctx, foe)
        if foe.kept:
            kept.bring_in(ctx, scene, sheet, foe.count, habits.tactic, habits.side)
        else:
            roster.add_npcs(scene, sheet, foe.count, habits.tactic, habits.side, renumber=True)
