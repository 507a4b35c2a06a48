"""Finding the members whom a file names as players."""

import asyncio
import re
from collections.abc import Collection

import discord

from bot.delivery import access
from bot.voice.markup import quoted
from rules.names import fold
from rules.refusal import Refused

# Each name costs a request on the gateway, which the whole shard shares.
MOST_NAMES = 25
_PATIENCE = 20
_ID = re.compile(r"<@!?([0-9]{15,19})>|([0-9]{15,19})")
_ROUNDED = re.compile(r"\d[.,]?\d*E\+?\d+", re.IGNORECASE)
_ADVICE = "Give a Discord username, or leave it blank and use /character give."
Person = discord.User | discord.Member


def _id_in(cell: str) -> int | None:
    return int(found[1] or found[2]) if (found := _ID.fullmatch(cell)) and int(found[1] or found[2]) < 2**63 else None


def _called(cell: str, people: Collection[Person]) -> list[Person]:
    """A username is unique, so it beats anybody's nickname."""
    wanted = cell.removeprefix("@")
    return [person for person in people if person.name.casefold() == wanted.casefold()] or [
        person for person in people if fold(wanted) in (fold(person.display_name), fold(person.global_name or ""))
    ]


def only_caller(cells: Collection[str], caller: Person) -> dict[str, int | str]:
    """For a player, who may name nobody else."""
    return {cell: caller.id if _id_in(cell) == caller.id or _called(cell, [caller]) else _ADVICE for cell in cells}


async def find(cells: Collection[str], guild: discord.Guild, known: Collection[int]) -> dict[str, int | str]:
    """For each, the member's id or why there is none. Those `known` to the campaign may have left the server."""
    ids = {cell: user for cell in cells if (user := _id_in(cell))}
    names = [cell for cell in cells if cell not in ids and not _ROUNDED.fullmatch(cell)]
    if len(names) > MOST_NAMES:
        raise Refused(f"I look up {MOST_NAMES} players by name at a time. Split the file, or give user ids.")
    strangers = sorted(set(ids.values()) - set(known))
    people: dict[int, Person] = {}
    try:
        async with asyncio.timeout(_PATIENCE):
            for start in range(0, len(strangers), 100):
                found = await guild.query_members(user_ids=strangers[start : start + 100], limit=100, cache=False)
                people |= {member.id: member for member in found}
            for name in filter(None, (name.removeprefix("@")[:32] for name in names)):
                people |= {member.id: member for member in await guild.query_members(name, limit=100, cache=False)}
    except (*access.FAULTS, RuntimeError):
        raise Refused("Discord would not tell me who those players are just now. Try again in a minute.") from None
    return {cell: _settle(cell, ids.get(cell), people, known) for cell in cells}


def _settle(cell: str, user: int | None, people: dict[int, Person], known: Collection[int]) -> int | str:
    if user and user in known:
        return user
    if _ROUNDED.fullmatch(cell):
        return f"The spreadsheet has rounded that player's id to {quoted(cell)}. {_ADVICE}"
    found = [people[user]] if user in people else [] if user else _called(cell, people.values())
    if len(found) > 1:
        return f"Several members are called {quoted(cell)}. {_ADVICE}"
    if not found or found[0].bot:
        return f"I find no player {quoted(cell)} on this server. {_ADVICE}"
    return found[0].id
