"""What every test shares: a database, a table, no network, and repeatable property tests."""

import ipaddress
import os
import socket
import sys
import uuid

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture(autouse=True)
def blocked():
    """Fails the test even if the code under it swallowed the hook's error."""
    yield blocked_hosts
    hosts = blocked_hosts.copy()
    blocked_hosts.clear()
    assert not hosts, f"The test tried to reach {hosts}."


@pytest.fixture
async def database_url(tmp_path):
    """A new SQLite file, or a new database on the server that HEADMISTRESS_TEST_POSTGRES names."""
    server = os.environ.get("HEADMISTRESS_TEST_POSTGRES")
    if not server:
        yield f"sqlite+aiosqlite:///{tmp_path / 'headmistress.db'}"
        return

    from sqlalchemy import NullPool, make_url
    from sqlalchemy.ext.asyncio import create_async_engine

    name = f"test_{uuid.uuid4().hex}"
    engine = create_async_engine(server, isolation_level="AUTOCOMMIT", poolclass=NullPool)
    async with engine.connect() as connection:
        await connection.exec_driver_sql(f"CREATE DATABASE {name}")
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    async with engine.connect() as connection:
        await connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
async def table(database_url):
    # Imported here so that the rules' tests need not load the bot.
    from bot.offline.table import Table

    async with Table(database_url, seed=1) as table:
        yield table
