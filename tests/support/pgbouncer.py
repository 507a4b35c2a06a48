"""A real PgBouncer in transaction mode, on loopback, in front of the tests' PostgreSQL."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.support.standin.records import until

PROGRAM = os.environ.get("HEADMISTRESS_TEST_PGBOUNCER")
needs_pgbouncer = pytest.mark.skipif(not PROGRAM, reason="HEADMISTRESS_TEST_PGBOUNCER names no program.")
# It will not run as root.
USER = "nobody" if PROGRAM and os.geteuid() == 0 else None

_SETTINGS = """
[databases]
* = host={url.host} port={url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
client_tls_sslmode = allow
client_tls_key_file = {folder}/key.pem
client_tls_cert_file = {folder}/certificate.pem
"""
_CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=school "
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


def _prepare(folder, url):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    subprocess.run(_CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    (folder / "users").write_text(f'"{url.username}" "{url.password}"\n')
    (folder / "pgbouncer.ini").write_text(_SETTINGS.format(url=url, port=port, folder=folder))
    if USER:
        for path in (folder, *folder.iterdir()):
            shutil.chown(path, USER)
    return port


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def pgbouncer(url):
    """Gives the URL through it, and the file of its certificate, which is for 127.0.0.1 and signs itself."""
    # Not TMPDIR, which its user may be unable to enter.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        port = _prepare(folder, url)
        process = await asyncio.create_subprocess_exec(PROGRAM, "-q", folder / "pgbouncer.ini", cwd=folder, user=USER)
        try:
            await until(lambda: _is_listening(port), "PgBouncer to listen")
            yield url.set(port=port), folder / "certificate.pem"
        finally:
            process.kill()
            await process.wait()
