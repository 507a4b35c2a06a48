"""The one place that lists the features and games. Discord is given their commands in this order."""

from pathlib import Path

from bot.commands import campaigns, characters, fights, files, gm, helping, odds, playing, records, sskiller, trinians
from bot.commands.feature import Feature, Game, wire
from bot.event_types import events_in
from bot.referee import buttons, fairness, lobby, logbook, lookup, pickers
from bot.voice import events as table
from bot.voice import imports, shared
from bot.voice import sskiller as sskiller_voice
from bot.voice import trinians as trinians_voice
from rules import events
from rules.sskiller import events as sskiller_events
from rules.trinians import events as trinians_events

FEATURES = [
    Feature(events=[*events_in(events), *events_in(table)], narrations=shared.narrations),
    Feature(commands=[campaigns.commands]),
    Feature(commands=[characters.commands, files.commands], events=[imports.Imported], narrations=imports.narrations),
    Feature(commands=[fights.commands], routes=[lobby.routes]),
    Feature(commands=[playing.commands], routes=[pickers.routes]),
    Feature(commands=[gm.commands], routes=[buttons.routes]),
    Feature(commands=[helping.commands], routes=[lookup.routes]),
    Feature(commands=[odds.commands], routes=[fairness.routes]),
    Feature(commands=[records.commands], routes=[logbook.routes]),
]
GAMES = [
    Game(
        key="sskiller",
        commands=[sskiller.commands],
        events=events_in(sskiller_events),
        narrations=sskiller_voice.narrations,
        lines=Path(__file__).parent / "voice" / "lines" / "sskiller.toml",
        topics=Path(__file__).parent / "voice" / "topics" / "sskiller.toml",
    ),
    Game(
        key="trinians",
        commands=[trinians.commands],
        events=events_in(trinians_events),
        narrations=trinians_voice.narrations,
        lines=Path(__file__).parent / "voice" / "lines" / "trinians.toml",
        topics=Path(__file__).parent / "voice" / "topics" / "trinians.toml",
        shows_roll_again=trinians_voice.shows_roll_again,
    ),
]
APP = wire(FEATURES, GAMES)
