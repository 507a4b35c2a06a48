"""The buttons that confirm or call off the erasing of a campaign, and that approve a sheet."""

from bot.features.campaigns import approving, campaigns
from bot.interactions.routes import Answers, Routes
from bot.referee.context import CommandContext
from bot.voice.messages import ComponentId, Reply

routes = Routes()


@routes.on("erase")
async def erase(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return await campaigns.delete(ctx, pressed.args[0])


@routes.on("dismiss", reads=True)
def dismiss(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return Reply("Very well. Nothing is changed.")


@routes.on("approve")
def approve(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    return approving.approve(ctx, pressed.args[0])
