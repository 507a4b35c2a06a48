"""`headmistress play --script`: plays a file of steps and prints what happens."""

import asyncio
import contextlib
import io
import json
import sys
from pathlib import Path
from typing import TextIO

from rich.console import Console

from bot.errors import StoreError
from bot.offline import lines
from bot.offline.markdown import printable
from bot.offline.printer import Printer
from bot.offline.steps import BotFault, ScriptError, Step
from bot.offline.table import Table

PLAYED, BOT_FAILED, BAD_SCRIPT = 0, 1, 2


def play_script(path: Path, *, as_json: bool, db: Path | None, seed: int | None, http_log: Path | None) -> int:
    """Play the script and give the exit status."""
    try:
        script = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        return _stop(f"Cannot read {path}: {error.strerror}.", BAD_SCRIPT)
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        return _stop(f"{path}, line {number}: This is not UTF-8 text. Save the script as UTF-8.", BAD_SCRIPT)
    if http_log and http_log.resolve() in [other.resolve() for other in (path, db) if other]:
        return _stop(f"The HTTP log would overwrite {http_log}. Give it a file of its own.", BAD_SCRIPT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character should still see the fight.
        sys.stdout.reconfigure(errors="replace")
    with contextlib.ExitStack() as stack:
        try:
            log = stack.enter_context(http_log.open("w", encoding="utf-8")) if http_log else None
        except OSError as error:
            return _stop(f"Cannot write {http_log}: {error.strerror}.", BAD_SCRIPT)
        printer = None if as_json else Printer(Console(highlight=False))
        try:
            return asyncio.run(_play(path, script, Table(db, seed, folder=path.parent), printer, log))
        except StoreError as error:
            return _stop(str(error), BOT_FAILED)
        except BotFault as fault:
            return _stop(f"The bot failed.\n{fault}", BOT_FAILED)


async def _play(path: Path, script: str, table: Table, printer: Printer | None, log: TextIO | None) -> int:
    async with contextlib.AsyncExitStack() as stack:
        closing = stack.enter_context(contextlib.ExitStack())
        await stack.enter_async_context(table)
        if log:
            # Written after the bot has stopped, so that its last requests are there too.
            closing.callback(_write_log, table, log)
        for number, text in lines.numbered(script):
            try:
                await _play_line(table, number, text, printer)
            except ScriptError as error:
                return _stop(f"{path}, line {number}: {error}", BAD_SCRIPT)
            except (BotFault, TimeoutError) as fault:
                return _stop(f"{path}, line {number}: The bot failed.\n{fault}", BOT_FAILED)
    return PLAYED


async def _play_line(table: Table, number: int, text: str, printer: Printer | None) -> None:
    line = lines.read_line(text)
    if line is None:
        return
    if printer:
        printer.announce(line)
    step = await table.take(line)
    if printer:
        printer.show(step, table.world.names())
    elif not isinstance(line, lines.Dice | lines.Comment):
        print(_as_json(number, step), flush=True)


def _as_json(number: int, step: Step) -> str:
    return json.dumps(
        {
            "line": number,
            "refused": step.refused,
            "dice": step.dice,
            "messages": [{"private": each.private, "text": each.text, "pings": each.pings} for each in step.messages],
            "fight": step.fight,
            "characters": step.characters,
        }
    )


def _write_log(table: Table, log: TextIO) -> None:
    for request in table.requests:
        print(json.dumps({"method": request.method, "path": request.path, "json": request.json}), file=log)


def _stop(reason: str, status: int) -> int:
    print(printable(reason), file=sys.stderr)
    return status
