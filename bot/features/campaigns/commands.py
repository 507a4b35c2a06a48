"""/campaign."""

from typing import Literal

import discord

from bot.features.campaigns import campaigns
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.referee.request import Handled
from bot.referee.timing.calendar import zones
from bot.voice.messages import Reply
from bot.voice.passage import Style
from rules.games import DEFAULT, GAMES

commands = Commands()

commands.group("campaign", "A campaign's GMs, channels and house rules")
RuleSetKey = Literal[*GAMES]  # type: ignore[valid-type]


@commands.slash(
    "campaign create", "Found a campaign in this channel, with you as GM", name="Its name", ruleset="Which game"
)
async def create(ctx: CommandContext, name: str, ruleset: RuleSetKey = DEFAULT) -> Handled:
    return await campaigns.create(ctx, name, ruleset)


@commands.slash("campaign show", "This campaign's GMs, channels and absentees", reads=True)
async def show(ctx: CommandContext) -> Reply:
    return await campaigns.show(ctx)


@commands.slash("campaign rename", "GM: rename the campaign", only="gm", name="Its new name")
async def rename(ctx: CommandContext, name: str) -> Reply:
    return await campaigns.rename(ctx, name)


@commands.slash("campaign add-gm", "GM or server manager: add a GM", only="gm or manager", member="Who")
def add_gm(ctx: CommandContext, member: discord.User) -> Reply:
    return campaigns.add_gm(ctx, member.id)


@commands.slash("campaign remove-gm", "GM or server manager: remove a GM", only="gm or manager", member="Who")
def remove_gm(ctx: CommandContext, member: discord.User) -> Reply:
    return campaigns.remove_gm(ctx, member.id)


@commands.slash(
    "campaign link",
    "GM: add this channel to a campaign of yours",
    name=("Which campaign", completers.one_of(campaigns.names_run_by_caller)),
)
async def link(ctx: CommandContext, name: str) -> Reply:
    return await campaigns.link(ctx, name)


@commands.slash("campaign unlink", "GM: take this channel out of its campaign", only="gm or manager")
async def unlink(ctx: CommandContext) -> Reply:
    return await campaigns.unlink(ctx)


@commands.slash(
    "campaign house-rule",
    "List the house rules, or as GM change one",
    rule=("Which rule", completers.one_of(lambda ctx, filled: ctx.game.house_rules)),
    value=("Its new value, or default", completers.one_of(campaigns.house_rule_values)),
)
def house_rule(ctx: CommandContext, rule: str | None = None, value: str | None = None) -> Reply:
    return campaigns.house_rule(ctx, rule, value)


@commands.slash(
    "campaign weekends",
    "GM: leave weekends out of deadlines, or count them",
    only="gm",
    skip="True stops the clock on Saturday and Sunday",
    time_zone=("Whose weekend, such as Europe/London", completers.one_of(lambda ctx, filled: zones())),
)
def weekends(ctx: CommandContext, skip: bool, time_zone: str | None = None) -> Reply:
    return campaigns.set_calendar(ctx, skip, time_zone)


@commands.slash(
    "campaign delete", "GM or server manager: erase the campaign; it asks first", only="gm or manager", reads=True
)
def delete(ctx: CommandContext) -> Reply:
    return campaigns.ask_to_delete(ctx)


@commands.slash(
    "campaign style",
    "GM: choose how results are told",
    only="gm",
    style="story: with her remarks. plain: no jokes, and every die",
)
def set_style(ctx: CommandContext, style: Style) -> Reply:
    return campaigns.set_style(ctx, style)
