"""The commands and options are a promise: `commands.txt` lists them, and may only grow."""

from pathlib import Path

from discord import app_commands

from bot.app import APP

PROMISED = Path(__file__).with_name("commands.txt")


def leaves(table):
    return [command for command in table.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]


def spelled(table):
    """A line for each command, each option (required ones with a star) and each choice."""
    lines = {f"({command.name})" for command in APP.message_commands}
    for command in leaves(table):
        lines.add(name := f"/{command.qualified_name}")
        for option in command.parameters:
            lines.add(line := f"{name} {option.display_name}{'*' * option.required} {option.type.name}")
            lines |= {f"{line} {choice.value}" for choice in option.choices}
    return lines


async def test_the_tree_is_the_promised_one(table):
    promised = set(PROMISED.read_text().splitlines())
    assert sorted(promised - spelled(table)) == [], "released commands, options and choices must keep working"
    assert sorted(spelled(table) - promised) == [], "add these to commands.txt"


async def test_the_bot_asks_for_only_the_guilds_intent(table):
    assert [name for name, wanted in table.bot.intents if wanted] == ["guilds"]
