"""Who is away, and who keeps missing deadlines."""

from bot.referee.context import CommandContext
from bot.referee.documents import CampaignNotes, Document, UndoNotes
from bot.referee.plugins import MemberLeft
from bot.voice import table_events
from rules import events
from rules.state import Combatant, Data

MISSES = 2


class Presence(Data, kw_only=True):
    """Kept only for a player who is away or has just missed a deadline."""

    missed: int = 0
    away: bool = False
    # None means until the player's next command.
    until: int | None = None


class Absences(CampaignNotes, kw_only=True):
    presence: dict[int, Presence] = {}

    def absent(self, now: int) -> frozenset[int]:
        return frozenset(user for user, p in self.presence.items() if p.away and (p.until is None or p.until > now))


class AbsenceChanges(UndoNotes, kw_only=True):
    # Before and after, for each player whom the command marked away or late.
    presence: dict[int, tuple[Presence | None, Presence | None]] = {}


def presence(ctx: CommandContext) -> dict[int, Presence]:
    return ctx.state(Absences).presence


def fighters_of(ctx: CommandContext, player: int) -> list[Combatant]:
    here = ctx.scene.live.present if ctx.scene.has_live_fight else []
    return [c for c in here if c.sheet.player == player and not c.gone]


def send_away(ctx: CommandContext, player: int, until: int | None, cause: str) -> None:
    presence(ctx)[player] = Presence(away=True, until=until)
    ctx.scene.absent |= {player}
    ctx.scene.tell(table_events.WentAway(player, until, cause, {c.id: c.name for c in fighters_of(ctx, player)}))


def bring_back(ctx: CommandContext, player: int) -> None:
    del presence(ctx)[player]
    if player in ctx.scene.absent:
        ctx.scene.absent -= {player}
        ctx.scene.tell(table_events.CameBack(player))
        for combatant in fighters_of(ctx, player):
            combatant.tactic = None


def note_misses(ctx: CommandContext, players: set[int]) -> None:
    """Count a missed deadline against each, and mark away those who keep missing."""
    for player in sorted(players - ctx.scene.absent):
        missed = presence(ctx).get(player, Presence()).missed + 1
        presence(ctx)[player] = Presence(missed=missed)
        if missed >= MISSES:
            send_away(ctx, player, None, "missed")


def note_leaver(ctx: CommandContext, left: MemberLeft) -> None:
    if left.member not in ctx.scene.absent:
        ctx.describe("marking away a player who left the server")
        send_away(ctx, left.member, None, "left")


def take_back(ctx: CommandContext, undo_notes: Document) -> None:
    """Undo the marks that a command made, but for any that has changed since."""
    marks = presence(ctx)
    for player, (before, after) in undo_notes[AbsenceChanges].presence.items():
        if marks.get(player) == after:
            marks.pop(player, None)
            marks.update({player: before} if before else {})
    ctx.scene.absent = ctx.state(Absences).absent(ctx.now)


def excused(ctx: CommandContext) -> set[int]:
    """The GMs who are away for a stated time. One who has merely missed some turns still runs the game."""
    return {gm for gm in ctx.gms if gm in ctx.scene.absent and presence(ctx)[gm].until}


def is_deserted(ctx: CommandContext) -> bool:
    """Whether this command has seen the fight pause itself, because nobody is answering."""
    return any(isinstance(event, events.Paused) and event.deserted for event in ctx.scene.events)
