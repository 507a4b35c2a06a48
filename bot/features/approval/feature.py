"""What this feature adds to the bot."""

from bot.features.approval import approval, commands, requests
from bot.interactions.feature import Feature

FEATURE = Feature(
    commands=[commands.commands],
    routes=[commands.routes],
    state=[approval.Approval, requests.Requests],
    plugin=requests.RequestsPlugin,
)
