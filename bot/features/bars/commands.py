"""/campaign bar."""

import discord

from bot.features.absence import absence
from bot.features.bars import barred
from bot.features.bars.barred import Bars
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.voice.markup import mention, names
from bot.voice.messages import Reply
from rules.refusal import Refused

commands = Commands()

MOST_BARRED = 500


@commands.slash(
    "campaign bar",
    "GM or server manager: keep a member out of this campaign",
    only="gm or manager",
    member="Who; her characters leave every fight",
    retire="Take her characters off the register too",
    lift="Let her back in",
)
async def bar(ctx: CommandContext, member: discord.User, retire: bool = False, lift: bool = False) -> Reply:
    if lift:
        return _lift(ctx, member.id, retire=retire)
    if member.id in ctx.gms:
        raise Refused("That member is a GM here. Use /campaign remove-gm first.")
    if isinstance(member, discord.Member) and member.guild_permissions.manage_guild:
        raise Refused("That member manages this server, so cannot be barred.")
    return await _bar(ctx, member.id, retire=retire)


async def _bar(ctx: CommandContext, member: int, *, retire: bool) -> Reply:
    """Bar a member. The plug-in withdraws their characters: here at once, and elsewhere as each fight is woken."""
    bars = ctx.state(Bars)
    if barred.is_barred(ctx, member):
        if not retire or bars.barred.get(member, True):
            raise Refused("That member is barred already. The lift option lets her back.")
    elif len(bars.barred) + len(bars.barred_forgotten) >= MOST_BARRED:
        raise Refused(f"A campaign bars {MOST_BARRED} members at most. Lift a bar, or ban her from the server.")
    bars.barred[member] = retire
    absence.presence(ctx).pop(member, None)
    ctx.scene.absent -= {member}
    ctx.describe(barred.WITHDRAWAL)
    await ctx.wake_deadlines()

    played = [sheet.name for sheet in ctx.scene.everyone() if sheet.player == member]
    fate = "Retired" if retire else "Out of every fight, but still on the register"
    lines = [f"{mention(member)} is barred, until you use `/campaign bar` with `lift:true`."]
    return Reply("\n".join([*lines, f"{fate}: {names(played)}."] if played else lines))


def _lift(ctx: CommandContext, member: int, *, retire: bool) -> Reply:
    if retire:
        raise Refused("The retire option goes with barring, not with lifting. Leave one of them out.")
    if not barred.is_barred(ctx, member):
        raise Refused("That member is not barred. /campaign show lists those who are.")
    barred.lift(ctx, member)
    return Reply(
        f"{mention(member)} may play again. To bring a character back into a fight that has begun, "
        "use `/fight join` with `as`."
    )
