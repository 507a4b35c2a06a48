"""The stand-in itself: its server, and what a test does to it."""

import asyncio
import json
import time
from functools import partial

from aiohttp import web
from discord import Permissions

from tests.support.standin import payloads
from tests.support.standin.api import ROUTES, Api
from tests.support.standin.faults import Fault
from tests.support.standin.gateway import Gateway
from tests.support.standin.records import PLAYER, ApiError, Guild, Interaction, Request, User
from tests.support.standin.slash import command_data
from tests.support.standin.world import World

TOKEN = "stand-in.token.for-tests"
SLASH, COMPONENT = 2, 3


class StandIn(World):
    """Discord on a free loopback port. It outlives any number of the bot's processes.

        async with StandIn() as discord:
            gym = discord.add_channel(discord.add_guild())
            async with BotProcess(discord, "run", env=..., cwd=tmp_path) as bot:
                await bot.ready()
                reply = await discord.slash(discord.add_user("alice"), gym, "/fight join").reply()

    A bot with any token but `token` gets 401. `shards` is what /gateway/bot advises.
    See also `World` (commands, syncs, answer_within, dm) and `self.gateway` (drop, reject_with, counts).
    Leaving the block raises if the stand-in itself failed, or was asked for a route that it lacks.
    """

    def __init__(self, *, token=TOKEN, shards=1):
        super().__init__(token, shards)
        self.gateway = Gateway(self)
        # Every HTTP request, in order of arrival.
        self.requests = []
        self.port = 0
        self._api = Api(self, self.gateway)
        self._faults = []
        self._failures = []

    async def __aenter__(self):
        app = web.Application(client_max_size=11 * 1024 * 1024)
        app.router.add_get("/gateway", self.gateway.serve)
        for name, route in ROUTES.items():
            method, path = route.split()
            app.router.add_route(method, f"/api/v10{path}", partial(self._serve, name))
        app.router.add_route("*", "/{path:.*}", partial(self._serve, "unknown"))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.gateway.shut()
        await self._runner.cleanup()
        if self._failures:
            raise self._failures[0]
        if lacking := {f"{request.method} {request.path}" for request in self.log("unknown")}:
            raise NotImplementedError(f"The stand-in lacks {sorted(lacking)}. Add to api.ROUTES.")

    def add_user(self, name, *, manager=False):
        """A member of every guild. A `manager` has every permission."""
        user = User(self.new_id(), name, Permissions.all() if manager else PLAYER)
        self.users[user.id] = user
        return user

    def add_guild(self, name="St. Trinians", *, shard=0):
        """A guild on the given shard. This and the next methods tell a bot that is already connected."""
        if not 0 <= shard < self.shards:
            raise ValueError(f"Shards run from 0 to {self.shards - 1}.")
        guild = Guild(self.new_id(), name)
        guild.id -= (guild.shard(self.shards) - shard) % self.shards << 22
        while guild.id in self.guilds:
            guild.id -= self.shards << 22
        self.guilds[guild.id] = guild
        self.gateway.announce(guild)
        return guild

    def add_channel(self, guild, name="gym"):
        channel = self.new_channel(name, guild)
        self.gateway.dispatch(guild, "CHANNEL_CREATE", payloads.channel(channel))
        return channel

    def add_thread(self, parent, name="brawl"):
        """Set the thread's `archived` for 50083 on edits until the next send, and `locked` for 160005 on sends."""
        thread = self.new_channel(name, parent.guild, parent=parent)
        self.gateway.dispatch(parent.guild, "THREAD_CREATE", payloads.channel(thread))
        return thread

    def delete_channel(self, channel):
        """Requests on it get 10003 from now on. To delete a message, remove it from `channel.messages`."""
        for gone in [each for each in self.channels.values() if channel in (each, each.parent)]:
            del self.channels[gone.id]
        event = "THREAD_DELETE" if channel.parent else "CHANNEL_DELETE"
        self.gateway.dispatch(channel.guild, event, payloads.channel(channel))

    def permit(self, channel, **permissions):
        """Gives or takes the bot's permissions in a channel and its threads: `permit(gym, send_messages=False)`."""
        channel = channel.parent or channel
        changed = Permissions(channel.permissions.value)
        for name, allowed in permissions.items():
            setattr(changed, name, allowed)
        channel.own_permissions = changed
        self.gateway.dispatch(channel.guild, "CHANNEL_UPDATE", payloads.channel(channel))

    def expire_nonces(self):
        """As after a few minutes: a send that repeats a nonce makes a second message."""
        self.nonces.clear()

    def slash(self, user, channel, line, *, permissions=None, app_permissions=None):
        """Sends a line such as `/attack target:"Thug 1"` and returns its `Interaction` without waiting.

        Values are typed by the synced tree; users and channels are given by name or id. Unless given here,
        `permissions` are the user's own and `app_permissions` the bot's in that channel.
        """
        return self._interact(SLASH, command_data(line, self), user, channel, None, permissions, app_permissions)

    def press(self, user, message, label, *, permissions=None, app_permissions=None):
        """Presses the message's button with that label, and returns the `Interaction` without waiting."""
        if label not in message.buttons:
            raise ValueError(f"No button {label!r}; there are {list(message.buttons)}.")
        data = {"component_type": 2, "custom_id": message.buttons[label]}
        return self._interact(COMPONENT, data, user, message.channel, message, permissions, app_permissions)

    def repeat(self, interaction):
        """Delivers it again, with the same id and token. A second callback gets 40060."""
        if interaction.first_answer is None:
            interaction.sent_at = time.monotonic()
        interaction.delivered |= self.gateway.dispatch(
            interaction.channel.guild, "INTERACTION_CREATE", interaction.payload
        )

    def fail(self, route, **how):
        """Injects a `Fault`, which lists the options, and returns it. The oldest that fits a request strikes it.

        fail("send", status=429, retry_after=0.2); fail("send", status=503, times=2); fail("edit", code=10008)
        fail("send", drop=True); fail("send", delay=5, channel=gym, times=None); fail("send", linger=30)
        """
        if route not in ROUTES:
            raise ValueError(f"No route {route!r}; there are {list(ROUTES)}.")
        self._faults.append(Fault(route=route, **how))
        return self._faults[-1]

    def log(self, *routes):
        """The requests so far on the named routes."""
        if strange := set(routes) - {*ROUTES, "unknown"}:
            raise ValueError(f"No routes {strange}; there are {list(ROUTES)}.")
        return [request for request in self.requests if request.route in routes]

    def _interact(self, kind, data, user, channel, source, permissions, app_permissions):
        hers = user.permissions if permissions is None else permissions
        bots = channel.permissions if app_permissions is None else app_permissions
        payload = payloads.interaction(self.new_id(), kind, data, user, channel, hers, bots)
        if source:
            payload["message"] = payloads.message(source, self.bot)
        interaction = Interaction(int(payload["id"]), user, channel, payload, source)
        self.interactions[payload["token"]] = interaction
        interaction.delivered = self.gateway.dispatch(channel.guild, "INTERACTION_CREATE", payload)
        return interaction

    async def _serve(self, route, raw):
        try:
            body, files = await _read(raw)
        except ConnectionError:
            # The bot was killed while it was sending.
            return web.Response(status=400)
        request = Request(route, raw.method, raw.path, dict(raw.match_info), dict(raw.query), body, files)
        self.requests.append(request)
        fault = next((each for each in self._faults if each.strikes(request)), None) or Fault(route=route)
        fault.hits += 1
        if fault.delay:
            await asyncio.sleep(fault.delay)
        if fault.accept or not fault.status:
            request.status, answer = self._answer(request, raw.headers.get("Authorization"))
        if fault.status:
            request.status, answer = fault.status, {"code": fault.code, "message": "Injected fault"}
        if fault.status == 429:
            answer |= {"retry_after": fault.retry_after, "global": fault.everywhere}
        if request.status >= 400:
            request.code = answer["code"]
        if fault.linger:
            await asyncio.sleep(fault.linger)
        if fault.drop and raw.transport:
            request.dropped = True
            raw.transport.abort()
        if answer is None:
            return web.Response(status=204)
        # discord.py reads JSON only under exactly this type, and retries a 429 only if it has a Via.
        headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
        return web.Response(status=request.status, body=json.dumps(answer).encode(), headers=headers)

    def _answer(self, request, authorisation):
        try:
            if "token" not in request.params and authorisation != f"Bot {self.token}":
                raise ApiError(401, 0, "401: Unauthorized")
            answer = getattr(self._api, request.route)(request)
        except ApiError as error:
            return error.status, {"code": error.code, "message": str(error)}
        except Exception as failure:
            self._failures.append(failure)
            return 501, {"code": 0, "message": f"The stand-in failed: {failure!r}"}
        return 204 if answer is None else 200, answer


async def _read(raw):
    if raw.content_type in ("multipart/form-data", "application/x-www-form-urlencoded"):
        form, files = await raw.post(), {}
        for part in form.values():
            if isinstance(part, web.FileField):
                with part.file:
                    files[part.filename] = part.file.read()
        return json.loads(form["payload_json"]), files
    return json.loads(await raw.read() or "{}"), {}
