"""Who is away, and who keeps missing deadlines."""

from bot.referee.context import Desk
from bot.referee.documents import Presence
from bot.referee.fight_record import Bout
from bot.voice import table_events
from bot.voice.messages import Reply
from rules.state import Combatant

MISSES = 2


def _hers(desk: Desk, player: int) -> list[Combatant]:
    here = desk.scene.live.present if desk.scene.has_live_fight else []
    return [c for c in here if c.sheet.player == player and not c.gone]


def send_away(desk: Desk, player: int, until: int | None, cause: str) -> None:
    desk.staff.presence[player] = Presence(away=True, until=until)
    desk.scene.absent |= {player}
    desk.scene.tell(table_events.WentAway(player, until, cause, {c.id: c.name for c in _hers(desk, player)}))


def bring_back(desk: Desk, player: int) -> None:
    del desk.staff.presence[player]
    if player in desk.scene.absent:
        desk.scene.absent -= {player}
        desk.scene.tell(table_events.CameBack(player))
        for combatant in _hers(desk, player):
            combatant.tactic = None


def is_marked(desk: Desk) -> bool:
    """Whether the caller has a mark that any command wipes. A stated absence is not one: she may just be looking in."""
    presence = desk.staff.presence.get(desk.call.user or 0) if desk.has_campaign else None
    return presence is not None and (presence.until is None or presence.until <= desk.now)


def notice_caller(desk: Desk) -> None:
    if is_marked(desk):
        bring_back(desk, desk.user)


def only_look_in(desk: Desk) -> Reply:
    desk.label = "a player's return"
    return Reply()


def note_misses(desk: Desk, players: set[int]) -> None:
    for player in sorted(players - desk.scene.absent):
        earlier = desk.staff.presence.get(player)
        missed = (earlier.missed if earlier else 0) + 1
        desk.staff.presence[player] = Presence(missed=missed)
        if missed >= MISSES:
            send_away(desk, player, None, "missed")


def next_return(desk: Desk) -> int | None:
    """When the fight must next be looked at because somebody's time away is up."""
    if not desk.scene.has_live_fight or (desk.scene.live.paused and not desk.latest.office.gms_untold):
        return None
    awaited = (user for user in desk.scene.absent if user in desk.staff.gms or _hers(desk, user))
    return min(filter(None, (desk.staff.presence[user].until for user in awaited)), default=None)


def excused(desk: Desk) -> set[int]:
    """The GMs who are away for a stated time. One who has merely missed her own turns still runs the game."""
    return {gm for gm in desk.staff.gms if gm in desk.scene.absent and desk.staff.presence[gm].until}


def gms_away(desk: Desk) -> bool:
    return excused(desk) == set(desk.staff.gms)


def excuse_gms(desk: Desk, bout: Bout) -> None:
    """With every GM away for a stated time, their questions fall due at once."""
    if gms_away(desk):
        for ask in bout.fight.asks:
            if ask.gm and (wait := bout.office.waits.get(ask.key)):
                wait.due, wait.remind = desk.now, None


def has_left(desk: Desk, player: int) -> Reply:
    if player not in desk.scene.absent:
        desk.label = "marking away a player who left the server"
        send_away(desk, player, None, "left")
    return Reply()
