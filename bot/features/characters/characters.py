"""The campaign's cast: making, changing, showing and handing over characters."""

from bot.features.orders import standing
from bot.referee.context import Desk
from bot.referee.fight_record import Bout
from bot.store.queries import games
from bot.voice import table_events
from bot.voice.boards import state_of
from bot.voice.markup import bold, mention, plain
from bot.voice.messages import Button, Reply
from bot.voice.narration import need_in_words
from rules import events, limits, roster
from rules.options import Options
from rules.refusal import Refused
from rules.state import Sheet


def summary(desk: Desk, sheet: Sheet) -> str:
    """The first two parts of a sheet: what she can do, and with what."""
    return " · ".join(list(desk.game.describe(sheet).values())[:2])


def admit(desk: Desk, sheet: Sheet) -> None:
    """Add a player's new character to the campaign."""
    if len(desk.scene.cast) >= limits.CAST:
        raise Refused(f"A campaign holds {limits.CAST} characters at most. /character retire makes room.")
    sheet.name = roster.free_name(desk.scene, sheet.name)
    desk.scene.cast[sheet.id] = sheet


def enrol(desk: Desk, name: str, options: Options) -> Sheet:
    sheet: Sheet = desk.game.make(desk.new_id(), name, desk.user, options)
    admit(desk, sheet)
    desk.label = f"the making of {sheet.name}"
    desk.scene.tell(table_events.Enrolled(sheet.name, desk.user, summary(desk, sheet)))
    return sheet


def create(desk: Desk, name: str, options: Options) -> Reply:
    reply = Reply(f"{bold(enrol(desk, name, options).name)} is on the register.")
    if desk.scene.has_live_fight:
        reply.rows = [[Button("Join", desk.latest.at.then("join"), "success")]]
    return reply


def editable(desk: Desk, typed: str | None) -> Sheet:
    sheet = desk.scene.at_hand(desk.character(typed))
    if desk.scene.is_fighting(sheet) and not desk.is_gm:
        raise Refused(
            f"{sheet.name} is in a fight, where only a GM can change a sheet. Ask one, or wait until it ends."
        )
    return sheet


def announce_edit(desk: Desk, sheet: Sheet, changes: list[str]) -> Reply:
    if sheet.is_npc:
        desk.scene.tell(events.Amended(sheet.name, ["sheet changed"], secret={"changes": ", ".join(changes)}))
    else:
        desk.scene.tell(events.Amended(sheet.name, changes))
    return Reply(f"{bold(sheet.name)}: {plain(', '.join(changes))}.")


def edit(desk: Desk, typed: str | None, name: str | None, options: Options) -> Reply:
    if name is None and not options:
        raise Refused("Say what to change, in one of the options. /character show has the sheet as it is.")
    sheet = editable(desk, typed) if options else desk.scene.at_hand(desk.character(typed))
    if name is not None:
        was, sheet.name = sheet.name, roster.free_name(desk.scene, name, of=sheet)
        desk.scene.tell(events.Amended(was, [f"now called {sheet.name}"]))
    return announce_edit(desk, sheet, desk.game.edit(sheet, options)) if options else Reply(f"Now {bold(sheet.name)}.")


def retire(desk: Desk, typed: str | None) -> Reply:
    sheet = desk.scene.at_hand(desk.character(typed))
    if sheet.is_npc or desk.scene.place_of(sheet):
        raise Refused(f"{sheet.name} belongs to a fight. A GM takes someone out of one with /gm remove.")
    desk.retired[sheet.id] = desk.scene.cast.pop(sheet.id)
    desk.scene.tell(table_events.Retired(sheet.name))
    return Reply(f"{bold(sheet.name)} is retired. A GM can take that back with /gm undo.")


def hand_over(desk: Desk, sheet: Sheet, player: int) -> Reply:
    if desk.scene.at_hand(sheet).is_npc:
        raise Refused(f"{sheet.name} is an NPC, and stays with the GM. Choose a player's character.")
    if sheet.player == player:
        raise Refused(f"{sheet.name} is that player's already. Choose someone else.")
    sheet.player = player
    if place := desk.scene.place_of(sheet):
        place.tactic = None
        # Whatever was asked of the old player is asked afresh of the new.
        for ask in desk.scene.live.asks:
            if ask.who == sheet.id and not ask.gm:
                desk.latest.office.waits.pop(ask.key, None)
    desk.scene.tell(table_events.HandedOver(sheet.name, player))
    return Reply(f"{bold(sheet.name)} now belongs to {mention(player)}.")


async def current_sheets(desk: Desk) -> dict[str, Sheet]:
    """Everyone by id, with those in other channels' fights as they are there. For reading only."""
    sheets = {sheet.id: sheet for sheet in desk.scene.everyone()}
    if desk.scene.busy:
        for row in await games.live_fights(desk.connection, desk.call.guild):
            if row.campaign == desk.campaign_id:
                sheets |= {c.id: c.sheet for c in Bout.of(row, desk.game).fight.present if c.id in desk.scene.busy}
    return sheets


def sheet_lines(desk: Desk, sheet: Sheet) -> list[str]:
    """All of it for a player's character or a GM's eyes; otherwise what can be seen across the pitch."""
    scene, known = desk.scene, desk.is_gm or not sheet.is_npc
    row = desk.game.row(sheet, scene.place_of(sheet), secrets=desk.is_gm)
    lines = [f"{bold(sheet.name)} ({mention(sheet.player) if sheet.player else 'NPC'}): {state_of(row)}"]
    if known:
        lines += [f"- {plain(heading)}: {plain(text)}" for heading, text in desk.game.describe(sheet).items()]
        if need := desk.game.need(scene, sheet):
            lines.append(f"- Still {need_in_words(need)}")
    if sheet.id in scene.busy:
        lines.append(f"- Fighting in <#{scene.busy[sheet.id]}>")
    elif desk.may_act_for(sheet):
        lines += standing.lines(desk, sheet)
    return lines


async def show(desk: Desk, typed: str | None) -> Reply:
    sheets = await current_sheets(desk)
    own = [sheet for sheet in sheets.values() if sheet.player == desk.user]
    shown = [sheets[desk.find(typed).id]] if typed else own or [desk.character(None)]
    return Reply("\n\n".join("\n".join(sheet_lines(desk, sheet)) for sheet in shown))


async def list_all(desk: Desk) -> Reply:
    lines = [
        f"- {bold(sheet.name)} ({mention(sheet.player)}): {state_of(desk.game.row(sheet, None, secrets=False))}"
        for sheet in (await current_sheets(desk)).values()
        if sheet.player
    ]
    return Reply("\n".join(lines) or f"Nobody is on the register yet. Use {desk.game.create_command}.")
