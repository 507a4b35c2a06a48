"""Saved NPCs."""

from collections.abc import Iterable, Mapping

import msgspec

from bot.features.characters.characters import summary
from bot.referee import naming, secrecy
from bot.referee.authority import is_gm, require_gm
from bot.referee.context import CommandContext
from bot.referee.documents import Habits, Template, digest
from bot.voice.markup import bold, plain
from bot.voice.messages import Button, ComponentId, Reply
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
    old = _in_words(ctx, name) if name in templates else None
    in_reserve = ctx.scene.is_in_reserve(sheet)
    place = ctx.campaign.npc_habits.get(sheet.id, Habits()) if in_reserve else ctx.latest.fight[sheet.id]
    side = None if place.side == ctx.game.npc_side else place.side
    secrecy.prepare(ctx, f"the saving of the template {name}")
    was = templates.get(name)
    templates[name] = Template(sheet=msgspec.to_builtins(ctx.game.renewed(sheet)), tactic=place.tactic, side=side)
    reply = Reply(f"Saved as {bold(name)}, unhurt: {_in_words(ctx, name)}. `/template use` brings it into any fight.")
    if was and msgspec.json.encode(was) != msgspec.json.encode(templates[name]):
        reply.text += f"\nIt replaces the template of that name, which was: {old}. To keep both, undo this, "
        reply.text += "and save it with another `name`."
        reply.rows = [[Button("Undo", ComponentId("undo", args=(digest(ctx.request.key),)))]]
    return reply


def _in_words(ctx: CommandContext, name: str) -> str:
    (sheet, tactic), side = template_named(ctx, name), ctx.campaign.templates[name].side
    return plain(" · ".join(filter(None, (summary(ctx, sheet), tactic, side and f"side: {side}"))))


def template_named(ctx: CommandContext, typed: str) -> tuple[Sheet, Tactic | None]:
    gone = names.exact_matches(typed, ctx.campaign.deleted_templates, str)
    if gone and not names.exact_matches(typed, list(ctx.campaign.templates), str):
        raise Refused(f"The template {gone[-1]} was deleted. If you mean another, type more of its name.")
    name = typed if typed in ctx.campaign.templates else names.pick_word(typed, ctx.campaign.templates, "template")
    template = ctx.campaign.templates[name]
    sheet: Sheet = msgspec.convert(template.sheet, ctx.game.sheet_type)
    sheet.name = name
    return sheet, template.tactic


def delete_template(ctx: CommandContext, typed: str) -> Reply:
    require_gm(ctx)
    name = template_named(ctx, typed)[0].name
    del ctx.campaign.templates[name]
    ctx.campaign.deleted_templates = [*ctx.campaign.deleted_templates, name][-MOST_TEMPLATES:]
    secrecy.prepare(ctx, f"the deleting of the template {name}")
    return Reply(f"The template {bold(name)} is deleted.")


def list_templates(ctx: CommandContext) -> Reply:
    require_gm(ctx)
    lines = [f"- {bold(name)}: {_in_words(ctx, name)}" for name in ctx.campaign.templates]
    return Reply("\n".join(lines) or "No templates yet. `/template save` keeps an NPC of the latest fight.")


def template_names(ctx: CommandContext, filled: Mapping[str, str]) -> Iterable[str]:
    return ctx.campaign.templates if is_gm(ctx) else []
