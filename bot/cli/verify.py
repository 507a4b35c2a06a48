"""`headmistress verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.support import fail
from rules.names import visible

if TYPE_CHECKING:
    from bot.features.history.verify_dice import Audit

FAULTY, UNREADABLE, UNPROVEN = 1, 2, 3


def _say(line: str, indent: str = "") -> None:
    """Print a line without control characters, since names come from the file and must not steer the terminal."""
    typer.echo(indent + visible(line))


def verify(
    file: Annotated[Path, typer.Argument(help="A fight from /fight export, as html or json.", readable=False)],
    rolls: Annotated[bool, typer.Option("--rolls", help="List every roll, to compare with the posts.")] = False,
) -> None:
    """Check an exported fight's dice. Exits 0 if they are right, 1 if not, 2 if unreadable, 3 if it cannot tell."""
    from bot.app import APP
    from bot.features.history.transcript.reading import LARGEST, Unreadable, read
    from bot.features.history.verify_dice import Audit, Fault

    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise Unreadable("It is far larger than any fight.")
        transcript, page = read(data, APP.catalogue.events)
    except (OSError, Unreadable) as error:
        why = f"{error.strerror}." if isinstance(error, OSError) else error
        fail(visible(f"{file} cannot be read. {why}"), UNREADABLE)

    _say(f"{transcript.board.title} ({transcript.board.game})")
    for number, seal in enumerate(transcript.seals, 1):
        _say(f"Seal {number}")
        _say(f"hash: {seal.hash}", "  ")
        _say(f"seed: {seal.seed or 'still secret'}", "  ")
        _say(f"rolls: {seal.rolls}", "  ")
    audit = Audit(transcript, APP.catalogue)
    try:
        audit.check()
        if page:
            audit.check_page(page)
    except Fault as fault:
        _say(f"FAILED. {fault}")
        raise typer.Exit(FAULTY) from None
    if rolls:
        _list_rolls(audit)
    raise typer.Exit(_sum_up(audit))


def _list_rolls(audit: "Audit") -> None:
    from bot.features.history.verify_dice import spaced

    for tally in audit.tallies:
        for counter, sighting in enumerate(tally.rolls):
            _say(f"{tally.name(counter)}: {spaced(sighting.shown.roll.faces)} ({sighting.where})")
    for sighting in audit.unchecked:
        _say(f"Not checkable: {spaced(sighting.shown.roll.faces)} ({sighting.where})")


def _sum_up(audit: "Audit") -> int:
    from bot.voice.markup import counted

    proven = [sighting for tally in audit.tallies if tally.seal.seed for sighting in tally.rolls]
    if audit.unchecked:
        scripted = sum(sighting.shown.roll.scripted for sighting in audit.unchecked)
        _say(f"Not checkable: {counted(len(audit.unchecked), 'roll')} shown, {scripted} of them scripted.")
    undone = sum(sighting.entry.undone for sighting in proven)
    right = f"{counted(len(proven), 'roll')} checked and right"
    if undone:
        right += f", {undone} of them undone"
    if (last := audit.tallies[-1]).seal.seed is None:
        waiting = counted(len(last.rolls), "roll")
        _say(f"NOT YET. The seed of seal {last.number} is still secret, with {waiting} to check.")
        advice = "Export the fight again when it has ended."
        _say(f"{right}. {advice}" if proven else advice)
        return UNPROVEN
    if audit.unchecked and not proven:
        _say("NOT PROVEN. None of its rolls came from the seed.")
        return UNPROVEN
    _say(f"OK. {right}.")
    _say("Now compare each hash, and each count of rolls, with those posted in the channel.")
    return 0
