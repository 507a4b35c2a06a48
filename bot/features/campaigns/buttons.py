"""The buttons that confirm or call off the erasing of a campaign."""

from bot.features.campaigns import campaigns
from bot.interactions.routes import Answers, Routes
from bot.referee.context import CommandContext
from bot.voice.messages import ComponentId, Reply

routes = Routes()


@routes.on("erase", only="gm or manager")
async def erase(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return await campaigns.delete(ctx, pressed.args[0])


@routes.on("dismiss", reads=True)
def dismiss(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return Reply("Very well. Nothing is changed.")
