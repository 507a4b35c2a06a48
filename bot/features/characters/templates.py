"""Saved NPCs."""

from collections.abc import Iterable, Mapping

import msgspec

from bot.features.characters.characters import summary
from bot.referee import naming
from bot.referee.authority import is_gm, require_gm
from bot.referee.context import CommandContext
from bot.referee.documents import Template
from bot.voice.markup import bold, plain
from bot.voice.messages import Reply
from rules import names
from rules.refusal import Refused
from rules.state import Sheet, Tactic

MOST_TEMPLATES = 50


def save_template(ctx: CommandContext, typed: str, name: str | None) -> Reply:
    require_gm(ctx)
    sheet, templates = naming.find(ctx, typed), ctx.campaign.templates
    if not sheet.is_npc:
        raise Refused(f"{sheet.name} is a player's character. Only an NPC can be saved.")
    name = names.clean_name(name or sheet.name.rstrip("0123456789 ") or sheet.name)
    name = next((saved for saved in templates if names.fold(saved) == names.fold(name)), name)
    if name not in templates and len(templates) >= MOST_TEMPLATES:
        raise Refused(f"A campaign keeps {MOST_TEMPLATES} templates at most. /template delete makes room.")
    fresh = ctx.game.renewed(sheet)
    templates[name] = Template(sheet=msgspec.to_builtins(fresh), tactic=ctx.latest.fight[sheet.id].tactic)
    return Reply(f"Saved as {bold(name)}, unhurt. `/template use` brings it into any fight.")


def template_named(ctx: CommandContext, typed: str) -> tuple[Sheet, Tactic | None]:
    name = names.pick_word(typed, ctx.campaign.templates, "template")
    template = ctx.campaign.templates[name]
    sheet: Sheet = msgspec.convert(template.sheet, ctx.game.sheet_type)
    sheet.name = name
    return sheet, template.tactic


def delete_template(ctx: CommandContext, typed: str) -> Reply:
    require_gm(ctx)
    name = template_named(ctx, typed)[0].name
    del ctx.campaign.templates[name]
    return Reply(f"The template {bold(name)} is deleted.")


def list_templates(ctx: CommandContext) -> Reply:
    require_gm(ctx)
    saved = [template_named(ctx, name) for name in ctx.campaign.templates]
    lines = [f"- {bold(sheet.name)}: {plain(summary(ctx, sheet))} · {tactic}" for sheet, tactic in saved]
    return Reply("\n".join(lines) or "No templates yet. `/template save` keeps an NPC of the latest fight.")


def template_names(ctx: CommandContext, filled: Mapping[str, str]) -> Iterable[str]:
    return ctx.campaign.templates if is_gm(ctx) else []
