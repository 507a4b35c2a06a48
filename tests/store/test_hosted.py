"""PostgreSQL as hosting services give it: libpq's options in the URL, TLS, and a pooler in between."""

import asyncio
import ssl

import pytest
from sqlalchemy import make_url, text

from bot.errors import StoreError
from bot.offline.table import Table
from bot.store import postgres
from bot.store.database import Database
from bot.store.maintenance.backups import back_up
from bot.store.queries import metadata
from tests.support.delivery import BEGIN, HOUR, MISSED
from tests.support.pgbouncer import needs_pgbouncer, pgbouncer
from tests.support.stores import needs_postgres, shut_port

pytestmark = pytest.mark.slow


def spelled(url, options=""):
    return f"{url.set(drivername='postgresql').render_as_string(hide_password=False)}?{options}".rstrip("?")


async def ask(url, query):
    async with await Database(url).open() as database, database.reading() as connection:
        return await connection.scalar(text(query))


@pytest.fixture
async def pooled(database_url):
    async with pgbouncer(make_url(database_url)) as found:
        yield found


@pytest.mark.parametrize("given", [{"channel_binding": "require", "ssl": "require"}, {"sslrootcert": "system"}])
def test_what_asks_for_a_known_server_gets_full_verification(given):
    context = postgres.for_asyncpg(given)["ssl"]
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)


@pytest.mark.parametrize(
    "options", ["channel_binding=yes", "channel_binding=require&sslmode=disable", "connect_timeout=soon"]
)
async def test_an_option_that_cannot_be_honoured_is_refused_before_connecting(options):
    with shut_port() as port, pytest.raises(StoreError, match="not understood"):
        await Database(f"postgresql://head@127.0.0.1:{port.getsockname()[1]}/school?{options}").open()


@needs_postgres
async def test_libpq_s_options_are_honoured(database_url):
    url = spelled(make_url(database_url), "application_name=the%20head&connect_timeout=15&channel_binding=prefer")
    assert await ask(url, "SHOW application_name") == "the head"


@needs_postgres
@pytest.mark.parametrize(("options", "named"), [("", True), ("pgbouncer=true", False)])
async def test_a_direct_connection_keeps_its_prepared_statements(database_url, options, named):
    url = spelled(make_url(database_url), options)
    assert await ask(url, "SELECT count(*) > 0 FROM pg_prepared_statements") is named


@needs_pgbouncer
@pytest.mark.parametrize("options", ["", "pgbouncer=true&application_name=head&sslmode=require"])
async def test_a_fight_is_played_through_a_pooler(pooled, options, tmp_path):
    async with Table(spelled(pooled[0], options), seed=1) as table:
        await table.play(BEGIN)
        both = await table.together('alice: /attack target:"Thug 1"', 'bob: /attack target:"Thug 2"')
        assert both.fight["round"] == 2
        await table.restart()
        assert MISSED in (await table.wait(HOUR + 60)).public
        assert (await table.call(back_up(table.bot.database, tmp_path))).exists()


@needs_pgbouncer
async def test_many_transactions_share_a_pooler_s_few_connections(pooled):
    async def note(database, number):
        async with database.writing() as connection:
            await metadata.put(connection, f"girl {number}", str(number))
        async with database.reading() as connection:
            return int(await metadata.get(connection, f"girl {number}"))

    async with await Database(spelled(pooled[0])).open() as database:
        assert await asyncio.gather(*(note(database, number) for number in range(200))) == list(range(200))


@needs_pgbouncer
@pytest.mark.parametrize("options", ["sslmode=verify-full", "sslmode=require&channel_binding=require"])
async def test_a_certificate_is_checked_against_the_authority_that_the_url_names(pooled, options):
    url, certificate = pooled
    options += f"&sslrootcert={certificate}"
    assert await ask(spelled(url, options), "SELECT 1") == 1
    with pytest.raises(StoreError, match="certificate could not be verified"):
        await ask(spelled(url.set(host="localhost"), options), "SELECT 1")


@needs_pgbouncer
@pytest.mark.parametrize("options", ["sslrootcert=system", "sslmode=require&channel_binding=require"])
async def test_a_certificate_is_checked_against_the_system_s_authorities(pooled, options, monkeypatch):
    url, certificate = pooled
    with pytest.raises(StoreError, match="certificate could not be verified"):
        await ask(spelled(url, options), "SELECT 1")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert await ask(spelled(url, options), "SELECT 1") == 1
