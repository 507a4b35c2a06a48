"""The audit events are raised by hand, so no socket is ever aimed anywhere."""

import socket
import sys

import pytest


@pytest.mark.parametrize("host", ["school.invalid", "192.0.2.1", "2001:db8::1"])
def test_a_connection_or_look_up_beyond_loopback_is_stopped(host, blocked):
    with socket.socket() as unused, pytest.raises(RuntimeError, match="loopback"):
        sys.audit("socket.connect", unused, (host, 443))
    with pytest.raises(RuntimeError, match="loopback"):
        sys.audit("socket.getaddrinfo", host, 443, 0, 0, 0)
    assert blocked == [host, host]
    blocked.clear()


def test_a_server_on_loopback_can_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        assert client.getpeername() == server.getsockname()
