"""The button that ends a fight whose row cannot be read."""

from msgspec import DecodeError

from bot.interactions.routes import Answers, Routes
from bot.referee.authority import STALE, require_gm
from bot.referee.context import CommandContext
from bot.referee.documents import FightBookkeeping, FightState, decode, encode, raw
from bot.referee.referee import Referee
from bot.referee.request import Handled
from bot.referee.unreadable import fight_name
from bot.store.queries import games
from bot.store.rows import FightRow
from bot.voice import table_events
from bot.voice.messages import ComponentId, Reply
from rules import roster
from rules.refusal import Refused

routes = Routes()


@routes.on("aside")
async def set_aside(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Handled:
    """What cannot be read is replaced by a blank, and a second transaction then ends the fight in the usual way."""
    require_gm(ctx, or_manager=True)
    request = ctx.request
    rows = await games.here(ctx.connection, request.guild, request.home, request.channel, request.key)
    if ctx.fight_record or rows is None or rows.fight is None or rows.fight.id != pressed.fight:
        raise Refused(STALE)
    row = rows.fight
    # Undo must not reach back past the blank.
    await games.clear_channel(ctx.connection, ctx.campaign_id, row.channel_id)
    await games.update_fight(
        ctx.connection, row.id, latest_in=row.channel_id, state=_state(ctx, row), office=_bookkeeping(row)
    )
    ctx.close_campaign()

    async def end(referee: Referee) -> Reply:
        return await referee.write(request, _end)

    return Handled(Reply(), afterwards=end)


def _state(ctx: CommandContext, row: FightRow) -> str:
    try:
        decode(decode(row.state, FightState).fight, ctx.game.fight_type)
    except DecodeError:
        name = fight_name(row.state) or "A Fight Set Aside"
        return encode(FightState(fight=raw(ctx.game.fight_type(name=name, phase="setup" if row.live else "over"))))
    return row.state


def _bookkeeping(row: FightRow) -> str:
    try:
        decode(row.office, FightBookkeeping)
    except DecodeError:
        return encode(FightBookkeeping(number=1, board_posted=row.board_id is not None))
    return row.office


def _end(ctx: CommandContext) -> Handled:
    if ctx.scene.has_live_fight:
        ctx.scene.tell(table_events.Announced("My record of this fight was damaged, so it has been set aside."))
        roster.end(ctx.scene, None, by_gm=True)
    return Handled(
        Reply("It is set aside. /fight log still has it, and /fight start opens another."), undo_step="never"
    )
