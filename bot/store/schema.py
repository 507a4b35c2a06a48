"""Bringing a database up to this version's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.store.errors import StoreError

_BOT = Path(__file__).resolve().parents[1]
# A wheel carries the migrations inside the package; a checkout has them beside it.
MIGRATIONS = _BOT / "migrations" if (_BOT / "migrations").is_dir() else _BOT.parent / "migrations"


def migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise StoreError("The database was written by a newer Headmistress. Upgrade her, or restore a backup.")
    if current != known[0]:
        command.upgrade(config, "head")
