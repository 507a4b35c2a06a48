"""The buttons that confirm or call off the erasing of a campaign."""

from bot.features.campaigns import campaigns
from bot.interactions.routes import Answers, Routes
from bot.referee.context import Desk
from bot.voice.messages import Reply, Tap

routes = Routes()


@routes.on("erase")
async def erase(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return await campaigns.delete(desk, tap.args[0])


@routes.on("dismiss", reads=True)
def dismiss(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    return Reply("Very well. Nothing is changed.")
