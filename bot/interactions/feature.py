"""What a feature or a game declares, and the wiring of them all into one bot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from discord import app_commands

from bot.event_types import EventTypes
from bot.interactions import tree
from bot.interactions.routes import Routes
from bot.interactions.slash import Commands
from bot.referee.catalogue import Catalogue, ShowsRollAgain
from bot.voice.narrator import Narrations, Voice
from rules.events import Event
from rules.games import GAMES


@dataclass(frozen=True, kw_only=True)
class Feature:
    commands: Sequence[Commands] = ()
    routes: Sequence[Routes] = ()
    # The kinds of event that it stores, and how each is told.
    events: Sequence[type[Event]] = ()
    narrations: Narrations = field(default_factory=Narrations)


@dataclass(frozen=True, kw_only=True)
class Game(Feature):
    """Its narrations are used in its own campaigns alone, where they replace any shared ones."""

    # Its key in `rules.games.GAMES`.
    key: str
    # TOML files: the Headmistress's lines, and the rules that /help looks up.
    lines: Path
    topics: Path
    shows_roll_again: ShowsRollAgain = lambda first, later, field: False


@dataclass(frozen=True)
class App:
    commands: list[tree.Entry]
    message_commands: list[app_commands.ContextMenu]
    routes: Routes
    catalogue: Catalogue


def wire(features: Sequence[Feature], games: Sequence[Game]) -> App:
    """Raises ValueError if a command, a button's action, an event's tag or a narration is declared twice."""
    if sorted(game.key for game in games) != sorted(GAMES):
        raise ValueError("Each rule set must be listed as a game, once.")
    everything = [*features, *games]
    declared = [one for feature in everything for module in feature.commands for one in module]
    commands = tree.build(declared)
    routes, narrations = Routes(), Narrations()
    for action, route in (pair for feature in everything for module in feature.routes for pair in module.items()):
        routes.add(action, route)
    for kind, narration in (pair for feature in features for pair in feature.narrations.items()):
        narrations.of(kind)(narration)
    catalogue = Catalogue(
        events=EventTypes(kind for feature in everything for kind in feature.events),
        commands=tree.summaries(commands),
        voices={game.key: Voice(narrations | game.narrations, game.lines) for game in games},
        topics={game.key: game.topics for game in games},
        shows_roll_again={game.key: game.shows_roll_again for game in games},
    )
    return App(commands, tree.build_menus(declared), routes, catalogue)
