"""/campaign bar."""

from bot.referee import barring
from bot.referee.authority import require_gm
from bot.referee.context import CommandContext
from bot.referee.referee import Referee, own_request
from bot.referee.request import Handled
from bot.store.queries import called_rolls, games
from bot.voice.markup import mention, names
from bot.voice.messages import Reply
from rules.refusal import Refused

MOST_BARRED = 500


async def bar(ctx: CommandContext, member: int, *, retire: bool, is_manager: bool) -> Handled:
    """The referee withdraws her characters, here and then in each other channel where one is fighting."""
    require_gm(ctx, or_manager=True)
    people = ctx.people
    if member in people.gms:
        raise Refused("That member is a GM here. Use /campaign remove-gm first.")
    if is_manager:
        raise Refused("That member manages this server, so cannot be barred.")
    if barring.is_barred(ctx, member):
        if not retire or people.barred.get(member, True):
            raise Refused("That member is barred already. The lift option lets her back.")
    elif len(people.barred) + len(people.barred_forgotten) >= MOST_BARRED:
        raise Refused(f"A campaign bars {MOST_BARRED} members at most. Lift a bar, or ban her from the server.")
    people.barred[member] = retire
    people.presence.pop(member, None)
    ctx.scene.absent -= {member}
    ctx.label = "the withdrawal of a barred member's characters"

    hers = [sheet for sheet in ctx.scene.everyone() if sheet.player == member]
    fate = "Retired" if retire else "Out of every fight, but still on the register"
    lines = [f"{mention(member)} is barred, until you use `/campaign bar` with `lift:true`."]
    reply = Reply("\n".join([*lines, f"{fate}: {names(sheet.name for sheet in hers)}."] if hers else lines))
    channels = {ctx.scene.busy.get(sheet.id) for sheet in hers}
    fights = await games.live_fights(ctx.connection, ctx.request.guild) if any(channels) else []

    async def withdraw_elsewhere(referee: Referee) -> Reply:
        for row in (row for _, row in fights if row.channel_id in channels):
            await referee.write(own_request(row.guild_id, row.channel_id, row.home_id, ctx.label), lambda _: Reply())
        return reply

    await called_rolls.wake_open(ctx.connection, ctx.campaign_id, ctx.now)
    return Handled(reply, due_at=ctx.now, afterwards=withdraw_elsewhere)


def lift(ctx: CommandContext, member: int, *, retire: bool) -> Reply:
    require_gm(ctx, or_manager=True)
    if retire:
        raise Refused("The retire option goes with barring, not with lifting. Leave one of them out.")
    if not barring.is_barred(ctx, member):
        raise Refused("That member is not barred. /campaign show lists those who are.")
    barring.lift(ctx, member)
    return Reply(
        f"{mention(member)} may play again. To bring a character back into a fight that has begun, "
        "use `/fight join` with `as`."
    )
