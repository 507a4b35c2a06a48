"""Bringing a database up to this version's schema."""

from pathlib import Path

from sqlalchemy import Connection, column, false, func, inspect, select, table, update

from bot.errors import StoreError
from bot.store.tables import notes

_BOT = Path(__file__).resolve().parents[1]
# A wheel carries the migrations inside the package; a checkout has them beside it.
MIGRATIONS = _BOT / "migrations" if (_BOT / "migrations").is_dir() else _BOT.parent / "migrations"
# A pair of numbers cannot collide with the locks on servers, which are single numbers.
_TURN = select(func.pg_advisory_xact_lock(0x48454144, 1))
_VERSION = table("alembic_version", column("version_num"))


def revisions() -> list[str]:
    """Every revision of the schema, the newest first. Each migration's file is named for its revision."""
    return sorted((path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py")), reverse=True)


def _upgrade(connection: Connection) -> None:
    # Alembic would keep 9 MB of memory, and most starts have no use for it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def revision_of(connection: Connection) -> str | None:
    """The database's schema, or None if it is new. One that this version must not touch is refused."""
    tables = set(inspect(connection).get_table_names())
    heads: list[str] = list(connection.scalars(select(_VERSION))) if _VERSION.name in tables else []
    if len(heads) == 1 and heads[0] in revisions():
        return heads[0]
    if heads and "campaigns" in tables:
        raise StoreError("The database was written by a newer Headmistress. Upgrade her, or restore a backup.")
    if heads or (tables and connection.dialect.name == "sqlite"):
        raise StoreError("The database belongs to another program. Give the Headmistress one of her own.")
    return None


def migrate(connection: Connection) -> None:
    """Bring the schema up to date, in the caller's transaction, so that a failure changes nothing."""
    is_sqlite = connection.dialect.name == "sqlite"
    if not is_sqlite:
        connection.execute(_TURN)
    if revision_of(connection) != revisions()[0]:
        _upgrade(connection)
        if is_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StoreError("Upgrading the database would leave rows without a campaign, so it was not upgraded.")
    prove_writable(connection)


def prove_writable(connection: Connection) -> None:
    """Fail if the database is read-only. Such a one opens, and even begins a transaction, without complaint."""
    connection.execute(update(notes).where(false()).values(value=""))
