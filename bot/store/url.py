"""Where the database is. Nothing said here may include its password."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.errors import StoreError

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}
_FORMS = "The database URL must be a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE."


def read_url(text: str) -> URL:
    """A SQLite or PostgreSQL URL with any driver or none, or the path of a SQLite file."""
    text = text.strip()
    # A mistyped URL must not become a file's name.
    is_path = "://" not in text and "password=" not in text and text.split(":")[0].split("+")[0] not in _DRIVERS
    try:
        url = URL.create("sqlite", database=text) if is_path else make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise StoreError(_FORMS) from None
    return _file(url) if url.get_backend_name() == "sqlite" else _server(url)


def _file(url: URL) -> URL:
    if url.host or url.query or url.database in (None, "", ":memory:"):
        raise StoreError(_FORMS)
    try:
        # Resolved, so that two names for one file share one lock.
        return url.set(database=str(Path(url.database or "").expanduser().resolve()))
    except (RuntimeError, ValueError):
        raise StoreError(_FORMS) from None


def _server(url: URL) -> URL:
    if "@" in f"{url.host} {url.database} {list(url.query)}":
        raise StoreError("The database URL has more than one @. In a password, write it as %40.")
    if "sslmode" in url.query:
        # Hosting services spell it as psql does.
        url = url.update_query_pairs([("ssl", url.normalized_query["sslmode"][-1])])
    return url.difference_update_query(["sslmode"])


def shown(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))
