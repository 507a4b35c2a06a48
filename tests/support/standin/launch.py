"""`python -m tests.support.standin.launch PORT ARGS...` runs `headmistress ARGS...` against the stand-in there."""

import ipaddress
import sys

FORBIDDEN = "Only loopback may be reached"


def only_loopback(event, args):
    """An audit hook that stops any connection, datagram or look-up for another host before it is made."""
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = args[1][0] if isinstance(args[1], tuple) else args[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    elif event == "socket.getnameinfo":
        host = args[0][0]
    else:
        return
    if host is not None and not _is_loopback(host):
        # Printed too, since the bot may catch the error.
        print(f"{FORBIDDEN}, not {host!r}.", file=sys.stderr, flush=True)
        raise RuntimeError(f"{FORBIDDEN}, not {host!r}.")


def _is_loopback(host):
    name = host.decode(errors="replace") if isinstance(host, bytes) else str(host)
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def point_at(port):
    """Redirects discord.py, and cuts two of its waits: 5 s between IDENTIFYs, and 2 s for more guilds."""
    import discord
    import yarl
    from discord.state import ConnectionState

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    make_state = ConnectionState.__init__

    async def at_once(self, shard_id, *, initial=False):
        pass

    def impatient(self, **options):
        make_state(self, **{"guild_ready_timeout": 0.2} | options)

    discord.Client.before_identify_hook = at_once
    ConnectionState.__init__ = impatient


def main(port, *args):
    sys.addaudithook(only_loopback)
    point_at(int(port))
    from bot.cli import app

    sys.argv = ["headmistress", *args]
    app(list(args), prog_name="headmistress")


if __name__ == "__main__":
    main(*sys.argv[1:])
