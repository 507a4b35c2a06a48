"""A stand-in for Discord's HTTP API and gateway, on loopback, for tests of the real process.

Start with `server.StandIn` and `process.BotProcess`. The launcher runs inside the bot's process,
so this package imports nothing by itself.
"""
