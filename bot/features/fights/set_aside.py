"""The button that ends a fight whose row cannot be read."""

from msgspec import DecodeError

from bot.features.channel import board
from bot.interactions.routes import Answers, Routes
from bot.referee.authority import STALE
from bot.referee.context import CommandContext
from bot.referee.documents import Document, FightBookkeeping, FightNotes, FightState, decode, encode, raw
from bot.referee.fight_record import fight_name
from bot.referee.request import Handled
from bot.store.queries import games, log
from bot.store.rows import FightRow
from bot.voice import table_events
from bot.voice.messages import ComponentId, Reply
from rules import roster
from rules.refusal import Refused

routes = Routes()


@routes.on("aside", only="gm or manager")
async def set_aside(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Handled:
    """Replace what cannot be read with a blank, and then end the fight in the usual way."""
    if (row := ctx.open.rows.fight) is None or ctx.open.unreadable != pressed.fight:
        raise Refused(STALE)
    # Undo must not reach back past the blank.
    await log.drop_undo_in(ctx.connection, ctx.campaign_id, row.channel_id)
    await games.update_fight(ctx.connection, row.id, state=_state(ctx, row), office=_notes(row))
    await ctx.load()
    if ctx.scene.has_live_fight:
        await board.find_again(ctx)
        ctx.scene.tell(table_events.Announced("My record of this fight was damaged, so it has been set aside."))
        roster.end(ctx.scene, None, by_gm=True)
    reply = Reply("It is set aside. /fight log still has it, and /fight start opens another.")
    return Handled(reply, undo_step="never")


def _state(ctx: CommandContext, row: FightRow) -> str:
    try:
        decode(decode(row.state, FightState).fight, ctx.game.fight_type)
    except DecodeError:
        name = fight_name(row.state) or "A Fight Set Aside"
        return encode(FightState(fight=raw(ctx.game.fight_type(name=name, phase="setup" if row.live else "over"))))
    return row.state


def _notes(row: FightRow) -> str:
    try:
        Document(row.office).check(FightNotes)
    except DecodeError:
        return encode(FightBookkeeping(number=1))
    return row.office
