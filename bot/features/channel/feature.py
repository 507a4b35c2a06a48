"""What this feature adds to the bot."""

from bot.features.channel.posting import ChannelPlugin
from bot.features.channel.state import FightPosts
from bot.interactions.feature import Feature

FEATURE = Feature(state=[FightPosts], plugin=ChannelPlugin)
