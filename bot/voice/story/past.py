"""Keeps a campaign's earlier fights, and finds the stories that recall them."""

import re
from collections.abc import Iterator

from bot.voice.story.memory import CampaignMemory, PastFight
from bot.voice.story.watch import Story, Watch
from rules.state import Combatant

MOST_FIGHTS = 6
MOST_NAMES = 12
_NUMBER = re.compile(r" \d+$")


def _kind(name: str) -> str:
    return _NUMBER.sub("", name)


def keep(campaign: CampaignMemory, fight_id: str, watch: Watch) -> None:
    """Remember the fight if it is over, and forget it if undo has brought it back."""
    campaign.fights = [one for one in campaign.fights if one.id != fight_id]
    fight = watch.scene.fight
    if fight is None or fight.phase != "over" or not fight.round:
        return
    foes = {c.id: c.name for c in watch.present if watch.role(c.name) == "enemy"}
    pupils = {c.id: watch.part_of(c) for c in watch.present if not c.sheet.is_npc}
    # Numbered foes are not individuals: the next Goblin 2 is somebody else.
    named = {who: name for who, name in foes.items() if _kind(name) == name}
    felled_by = [(who, named[part.felled_by]) for who, part in pupils.items() if part.felled_by in named]
    victims = [(who, named[part.victim]) for who, part in pupils.items() if part.victim in named]
    decided = fight.winner is not None and len(watch.player_sides) == 1
    ended = PastFight(
        id=fight_id,
        won=fight.winner in watch.player_sides if decided else None,
        foes=list(dict.fromkeys(map(_kind, foes.values())))[:MOST_NAMES],
        felled_by=dict(felled_by[:MOST_NAMES]),
        victims=dict(victims[:MOST_NAMES]),
    )
    campaign.fights = [*campaign.fights, ended][-MOST_FIGHTS:]


def last_won(watch: Watch) -> bool | None:
    return watch.past[-1].won if watch.past else None


def at_the_start(watch: Watch) -> Iterator[Story]:
    foes = [c.name for c in watch.present if watch.role(c.name) == "enemy"]
    if not (foes and watch.player_sides):
        return
    grudges = ((c.name, one.felled_by.get(c.id)) for one in reversed(watch.past) for c in watch.present)
    if grudge := next(((victim, foe) for victim, foe in grudges if foe and foe in foes), None):
        yield Story("old_grudge", {"victim": grudge[0], "foe": grudge[1]}, 0)
    met = {name for one in watch.past for name in one.foes}
    if known := next((kind for kind in map(_kind, foes) if kind in met), None):
        yield Story("old_foe", {"foe": known}, 0)
    if (won := last_won(watch)) is not None:
        yield Story("after_a_win" if won else "after_a_loss", recalls=0)


def old_scores(watch: Watch, attacker: Combatant, target: Combatant) -> Iterator[Story]:
    """The stories for a hit, where one of the two felled the other in an earlier fight."""
    if any(one.felled_by.get(attacker.id) == target.name for one in watch.past):
        yield Story("old_score", recalls=0)
    if any(
        one.victims.get(attacker.id) == target.name or one.felled_by.get(target.id) == attacker.name
        for one in watch.past
    ):
        yield Story("old_habit", recalls=0)
