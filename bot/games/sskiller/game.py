"""What this game adds to the bot."""

from pathlib import Path

from bot.event_types import events_in
from bot.games.sskiller import commands, narration, shared_commands
from bot.interactions.feature import Game
from rules.sskiller import events

GAME = Game(
    key="sskiller",
    commands=[commands.commands, shared_commands.commands],
    events=events_in(events),
    narrations=narration.narrations,
    lines=Path(__file__).with_name("lines"),
    topics=Path(__file__).with_name("topics.toml"),
)
