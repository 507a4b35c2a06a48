"""Who is away, and who keeps missing deadlines."""

from bot.referee.context import CommandContext
from bot.referee.documents import Presence
from bot.referee.fight_record import FightRecord
from bot.voice import table_events
from bot.voice.messages import Button, ComponentId, Reply
from rules import events
from rules.state import Combatant

MISSES = 2
# The label of the record that is made when a missing player only looks at something.
RETURN = "a player's return"


def _hers(ctx: CommandContext, player: int) -> list[Combatant]:
    here = ctx.scene.live.present if ctx.scene.has_live_fight else []
    return [c for c in here if c.sheet.player == player and not c.gone]


def send_away(ctx: CommandContext, player: int, until: int | None, cause: str) -> None:
    ctx.people.presence[player] = Presence(away=True, until=until)
    ctx.scene.absent |= {player}
    ctx.scene.tell(table_events.WentAway(player, until, cause, {c.id: c.name for c in _hers(ctx, player)}))


def bring_back(ctx: CommandContext, player: int) -> None:
    del ctx.people.presence[player]
    if player in ctx.scene.absent:
        ctx.scene.absent -= {player}
        ctx.scene.tell(table_events.CameBack(player))
        for combatant in _hers(ctx, player):
            combatant.tactic = None


def is_marked(ctx: CommandContext) -> bool:
    """Whether the caller is marked late, or away until her next command. A stated absence does not count."""
    presence = ctx.people.presence.get(ctx.request.user or 0) if ctx.has_campaign else None
    return presence is not None and (presence.until is None or presence.until <= ctx.now)


def notice_caller(ctx: CommandContext) -> None:
    """Any command shows that its caller is no longer missing."""
    if is_marked(ctx):
        bring_back(ctx, ctx.user)


def note_return(ctx: CommandContext) -> Reply:
    """The work of a command that only reads, when its caller was marked as missing."""
    ctx.label = RETURN
    return Reply()


def note_misses(ctx: CommandContext, players: set[int]) -> None:
    """Count a missed deadline against each, and mark away those who keep missing."""
    for player in sorted(players - ctx.scene.absent):
        earlier = ctx.people.presence.get(player)
        missed = (earlier.missed if earlier else 0) + 1
        ctx.people.presence[player] = Presence(missed=missed)
        if missed >= MISSES:
            send_away(ctx, player, None, "missed")


def next_return(ctx: CommandContext) -> int | None:
    """When the fight must next be looked at because somebody's time away is up."""
    if not ctx.scene.has_live_fight:
        return None
    fight = ctx.scene.live
    if fight.paused and not (ctx.latest.bookkeeping.gms_untold or any(c.while_away for c in fight.present)):
        return None
    awaited = (user for user in ctx.scene.absent if user in ctx.people.gms or _hers(ctx, user))
    return min(filter(None, (ctx.people.presence[user].until for user in awaited)), default=None)


def excused(ctx: CommandContext) -> set[int]:
    """The GMs who are away for a stated time. One who has merely missed her own turns still runs the game."""
    return {gm for gm in ctx.people.gms if gm in ctx.scene.absent and ctx.people.presence[gm].until}


def gms_away(ctx: CommandContext) -> bool:
    return excused(ctx) == set(ctx.people.gms)


def excuse_gms(ctx: CommandContext, record: FightRecord) -> None:
    """With every GM away for a stated time, their questions fall due at once."""
    if gms_away(ctx):
        for ask in record.fight.asks:
            if ask.gm and (wait := record.bookkeeping.waits.get(ask.key)):
                wait.due, wait.remind = ctx.now, None


def has_left(ctx: CommandContext, player: int) -> Reply:
    """Mark away a player who has left the server."""
    if player not in ctx.scene.absent:
        ctx.label = "marking away a player who left the server"
        send_away(ctx, player, None, "left")
    return Reply()


def is_away(ctx: CommandContext) -> bool:
    """Whether the caller is marked away, even if her time is up."""
    presence = ctx.people.presence.get(ctx.request.user or 0) if ctx.has_campaign else None
    return presence is not None and presence.away


def offer_recap(ctx: CommandContext, reply: Reply, *, was_away: bool) -> None:
    """Add a button for a caller who has just come back, or has joined a fight under way."""
    own = {sheet.name for sheet in ctx.scene.everyone() if sheet.player == ctx.request.user}
    is_late = any(isinstance(e, events.Joined) and e.late and e.who in own for e in ctx.scene.events)
    if (is_late or (was_away and not is_away(ctx))) and ctx.request.user:
        add_recap_button(reply, ctx.request.key)


def add_recap_button(reply: Reply, key: str) -> None:
    if len(reply.rows) < 4:
        reply.rows = [*reply.rows, [Button("Catch me up", ComponentId("recap", args=(key,)), "primary")]]
