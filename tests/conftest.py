"""What every test shares: a database, a table, no network, and repeatable property tests."""

import gc
import ipaddress
import os
import socket
import sys

import pytest
from hypothesis import HealthCheck, settings

# Without cached bytecode, every worker and child process spends seconds compiling the same libraries.
# The fixtures import what they need, so that it comes after this.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000)
settings.load_profile("quick")

blocked_hosts = []


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode(errors="replace")
    try:
        return host is None or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def keep_to_loopback(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        connection, address = arguments
        if connection.family not in (socket.AF_INET, socket.AF_INET6) or address is None:
            return
        host = address[0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event == "socket.getnameinfo":
        host = arguments[0][0]
    else:
        return
    if not is_loopback(host):
        blocked_hosts.append(host)
        raise RuntimeError(f"Tests stay on loopback, but {event} named {host!r}.")


sys.addaudithook(keep_to_loopback)


def pytest_collection_finish():
    # The modules and tests stay to the end, so the garbage collector need not keep searching them.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def blocked():
    """Fails the test even if the code under it swallowed the hook's error."""
    yield blocked_hosts
    hosts = blocked_hosts.copy()
    blocked_hosts.clear()
    assert not hosts, f"The test tried to reach {hosts}."


@pytest.fixture(autouse=True)
def blank_pictures(request, monkeypatch):
    """Boards are drawn only in the tests that are marked `pictures`."""
    from tests.support.pictures import BlankPage

    if not request.node.get_closest_marker("pictures"):
        monkeypatch.setattr("bot.voice.picture.register.lay_out", BlankPage)


@pytest.fixture(autouse=True)
def unsynced_commits(request, monkeypatch):
    """A commit in this process waits for the disk only in the tests that are marked `durable`."""
    from bot.store import engines

    if not request.node.get_closest_marker("durable"):
        monkeypatch.setattr(engines, "_DURABLE", (*engines._DURABLE, "synchronous=OFF"))


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """A SQLite file with its tables and no games, to be copied."""
    from tests.support import databases

    file = tmp_path_factory.mktemp("migrated") / "headmistress.db"
    databases.migrate(str(file))
    return file


@pytest.fixture(scope="session")
def migrated_url(tmp_path_factory):
    """The same, on PostgreSQL if the tests are run there."""
    from tests.support import databases

    with databases.new_database(tmp_path_factory.mktemp("migrated")) as url:
        databases.migrate(url)
        yield url


@pytest.fixture
def database_url(request, tmp_path):
    """A new database. It is empty, unless the test has a `table`, which would only have to migrate it."""
    from tests.support import databases

    template = request.getfixturevalue("migrated_url") if "table" in request.fixturenames else None
    with databases.new_database(tmp_path, template) as url:
        yield url


@pytest.fixture
async def table(database_url):
    from bot.offline.table import Table

    async with Table(database_url, seed=1) as table:
        yield table
