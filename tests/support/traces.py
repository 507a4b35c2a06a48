"""Looking for a member in a SQLite database, without the bot's help."""

import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path


def everything_in(file):
    """The bytes of the file and its log, free pages and all; then each value whole, and unpacked if it is packed."""
    found = [path.read_bytes() for path in (file, Path(f"{file}-wal")) if path.exists()]
    with closing(sqlite3.connect(file)) as database:
        for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for value in (value for row in database.execute(f"SELECT * FROM {name}") for value in row):
                found.append(value if isinstance(value, bytes) else str(value).encode())
                with suppress(zlib.error):
                    found.append(zlib.decompress(found[-1]))
    return b"\n".join(found)


def traces(file, member, *texts):
    """Those of the texts that are there, and any id that is given, as digits or as SQLite stores a number."""
    stored = everything_in(file)
    wanted = [str(member), member.to_bytes(8), *texts] if member else texts
    return [one for one in wanted if (one if isinstance(one, bytes) else one.encode()) in stored]
