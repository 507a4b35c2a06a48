"""Saving, listing and deleting templates."""

from collections.abc import Iterable, Mapping

import msgspec

from bot.features.characters.templates import MOST_TEMPLATES, Template, Templates, saved, template_named
from bot.features.npcs import kept
from bot.referee import naming
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import digest
from bot.voice.boards import summary
from bot.voice.markup import bold, plain
from bot.voice.messages import Button, ComponentId, Reply
from rules import names
from rules.refusal import Refused


def save_template(ctx: CommandContext, typed: str, name: str | None) -> Reply:
    sheet, templates = naming.find(ctx, typed), saved(ctx)
    if not sheet.is_npc:
        raise Refused(f"{sheet.name} is a player's character. Only an NPC can be saved.")
    name = names.clean_name(name or sheet.name.rstrip("0123456789 ") or sheet.name)
    name = next((known for known in templates if names.fold(known) == names.fold(name)), name)
    if name not in templates and len(templates) >= MOST_TEMPLATES:
        raise Refused(f"A campaign keeps {MOST_TEMPLATES} templates at most. /template delete makes room.")
    old = _in_words(ctx, name) if name in templates else None
    in_reserve = ctx.scene.is_in_reserve(sheet)
    place = kept.habits_of(ctx, sheet) if in_reserve else ctx.latest.fight[sheet.id]
    side = None if place.side == ctx.game.npc_side else place.side
    ctx.describe(f"the saving of the template {name}", privacy="preparation")
    was = templates.get(name)
    templates[name] = Template(sheet=msgspec.to_builtins(ctx.game.renewed(sheet)), tactic=place.tactic, side=side)
    reply = Reply(f"Saved as {bold(name)}, unhurt: {_in_words(ctx, name)}. `/template use` brings it into any fight.")
    if was and msgspec.json.encode(was) != msgspec.json.encode(templates[name]):
        reply.text += f"\nIt replaces the template of that name, which was: {old}. To keep both, undo this, "
        reply.text += "and save it with another `name`."
        reply.rows = [[Button("Undo", ComponentId("undo", args=(digest(ctx.request.key),)))]]
    return reply


def _in_words(ctx: CommandContext, name: str) -> str:
    (sheet, tactic), side = template_named(ctx, name), saved(ctx)[name].side
    return plain(" · ".join(filter(None, (summary(ctx.game, sheet), tactic, side and f"side: {side}"))))


def delete_template(ctx: CommandContext, typed: str) -> Reply:
    name = template_named(ctx, typed)[0].name
    del saved(ctx)[name]
    ctx.state(Templates).deleted_templates = [*ctx.state(Templates).deleted_templates, name][-MOST_TEMPLATES:]
    ctx.describe(f"the deleting of the template {name}", privacy="preparation")
    return Reply(f"The template {bold(name)} is deleted.")


def list_templates(ctx: CommandContext) -> Reply:
    lines = [f"- {bold(name)}: {_in_words(ctx, name)}" for name in saved(ctx)]
    return Reply("\n".join(lines) or "No templates yet. `/template save` keeps an NPC of the latest fight.")


def template_names(ctx: CommandContext, filled: Mapping[str, str]) -> Iterable[str]:
    return saved(ctx) if is_gm(ctx) else []
