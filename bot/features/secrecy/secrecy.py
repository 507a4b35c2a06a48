"""The GM's secrets: preparation, which posts nothing, and kept NPCs whom the players have not met."""

from itertools import count

from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import CampaignNotes, CharacterRecord, decode
from bot.referee.narrating import public_strings
from bot.referee.plugins import Plugin
from bot.referee.request import Handled
from rules import limits
from rules.names import fold
from rules.state import Sheet


class Appearances(CampaignNotes, kw_only=True):
    # The name under which each kept NPC has appeared, by id. No undo makes the players forget.
    met: dict[str, str] = {}


def unmet(ctx: CommandContext) -> list[Sheet]:
    """The kept NPCs that have not appeared, or not under the name that they now have."""
    return [sheet for sheet in ctx.scene.kept if ctx.state(Appearances).met.get(sheet.id) != sheet.name]


class SecrecyPlugin(Plugin):
    # How many events there were before the handler ran.
    _earlier = 0

    def loaded(self) -> None:
        """To anyone but a GM, an NPC who has not appeared does not exist."""
        ctx = self.ctx
        if ctx.request.user is not None and not is_gm(ctx):
            ctx.scene.hidden = frozenset(sheet.id for sheet in unmet(ctx) if not ctx.scene.place_of(sheet))

    def before_handler(self) -> None:
        self._earlier = len(self.ctx.scene.events)

    def after_handler(self, handled: Handled) -> None:
        """Keep preparation out of the channel and the log, and keep undo from telling what a command did not."""
        ctx, scene = self.ctx, self.ctx.scene
        if len(scene.events) == self._earlier and ctx.description.privacy == "public":
            actor = scene.fight.get(ctx.description.actor) if scene.fight else None
            if _has_changed_reserves(ctx):
                ctx.describe(privacy="preparation")
            elif actor and actor.sheet.is_npc:
                ctx.describe(privacy="private")
        if ctx.description.privacy == "preparation":
            del scene.events[self._earlier :]
            handled.plays_on = False
        _note_appearances(ctx)


def _has_changed_reserves(ctx: CommandContext) -> bool:
    """Whether a GM has changed a kept NPC who is not in the fight, as by a standing order."""
    rows = ctx.open.cast_rows

    def as_stored(sheet: Sheet) -> Sheet:
        return decode(decode(rows[sheet.id].body, CharacterRecord).sheet, type(sheet))

    reserves = (sheet for sheet in ctx.scene.kept if ctx.scene.is_in_reserve(sheet))
    return is_gm(ctx) and any(sheet != as_stored(sheet) for sheet in reserves if sheet.id in rows)


def _note_appearances(ctx: CommandContext) -> None:
    """An NPC appears by being in a fight, or by being named in an event."""
    scene, state = ctx.scene, ctx.state(Appearances)
    if scene.hidden:
        _give_up_names(ctx)
    elif waiting := unmet(ctx):
        named = {string for event in scene.events for string in public_strings(event)}
        state.met |= {sheet.id: sheet.name for sheet in waiting if sheet.name in named}
    # A fight's copy has the latest name.
    state.met |= {place.id: place.name for sheet in scene.kept if (place := scene.place_of(sheet))}
    state.met = {key: name for key, name in state.met.items() if key in scene.cast or key in ctx.retired}


def _give_up_names(ctx: CommandContext) -> None:
    """Rename any hidden NPC whose name the caller has just taken, since a refusal would have given it away."""
    hidden = [sheet for sheet in ctx.scene.kept if sheet.id in ctx.scene.hidden]
    public = {fold(s.name) for s in ctx.scene.everyone() if s.player == ctx.user}
    for sheet in (sheet for sheet in hidden if fold(sheet.name) in public):
        taken = {fold(other.name) for other in (*ctx.scene.everyone(), *hidden)}
        endings = (" (NPC)" if n == 1 else f" (NPC {n})" for n in count(1))
        names = (sheet.name[: limits.NAME - len(ending)] + ending for ending in endings)
        sheet.name = next(name for name in names if fold(name) not in taken)
