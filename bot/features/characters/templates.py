"""Templates: saved kinds of NPC, which a file can bring in as it does characters."""

from typing import Any

import msgspec

from bot.referee.context import CommandContext
from bot.referee.documents import CampaignSettings
from rules import names
from rules.refusal import Refused
from rules.state import Data, Sheet, Tactic

MOST_TEMPLATES = 50


class Template(Data, kw_only=True):
    sheet: dict[str, Any]
    tactic: Tactic | None = None
    # None is the NPCs' usual side.
    side: str | None = None


class Templates(CampaignSettings, kw_only=True):
    templates: dict[str, Template] = {}
    # The latest names, which must not be taken as short for another template's.
    deleted_templates: list[str] = []


def saved(ctx: CommandContext) -> dict[str, Template]:
    return ctx.state(Templates).templates


def template_named(ctx: CommandContext, typed: str) -> tuple[Sheet, Tactic | None]:
    gone = names.exact_matches(typed, ctx.state(Templates).deleted_templates, str)
    if gone and not names.exact_matches(typed, list(saved(ctx)), str):
        raise Refused(f"The template {gone[-1]} was deleted. If you mean another, type more of its name.")
    name = typed if typed in saved(ctx) else names.pick_word(typed, saved(ctx), "template")
    template = saved(ctx)[name]
    sheet: Sheet = msgspec.convert(template.sheet, ctx.game.sheet_type)
    sheet.name = name
    return sheet, template.tactic
