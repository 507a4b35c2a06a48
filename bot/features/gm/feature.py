"""What this feature adds to the bot."""

from bot.features.gm import buttons, commands, stunts
from bot.interactions.feature import Feature
from bot.voice.stunts import narrations

FEATURE = Feature(commands=[commands.commands], routes=[buttons.routes, stunts.routes], narrations=narrations)
