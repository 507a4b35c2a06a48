"""The buttons on a call for rolls. The first argument of each is the call's id."""

from bot.features.rolls import call_posts, call_state, calling, secret_rolls
from bot.features.rolls.call_state import RollsCall
from bot.interactions.routes import Answers, Routes
from bot.referee.authority import is_gm, may_act_for
from bot.referee.context import CommandContext
from bot.referee.request import Result
from bot.store.queries import called_rolls
from bot.voice.markup import names
from bot.voice.messages import Button, ComponentId, Reply
from rules.refusal import Refused

routes = Routes()

# A message has five rows of buttons.
_MOST_OFFERED = 5


async def _call(ctx: CommandContext, pressed: ComponentId) -> RollsCall:
    call = await call_state.load(ctx, await called_rolls.by_id(ctx.connection, pressed.args[0]))
    if call is None or call.withdrawn:
        raise Refused("That call for rolls has been taken back.")
    return call


async def _open_call(ctx: CommandContext, pressed: ComponentId) -> RollsCall:
    if not (call := await _call(ctx, pressed)).pending:
        raise Refused("Everybody has rolled for that already.")
    return call


@routes.on("roll")
async def roll(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Result:
    """Answer a call. The other arguments are the WP to spend, and the character's id if the button names one."""
    call, (_, willpower, named) = await _open_call(ctx, pressed), pressed.args
    awaited = call.awaited(ctx)
    own = [s for s in awaited if (s.id == named and may_act_for(ctx, s) if named else s.player == ctx.user)]
    if len(own) == 1:
        return await calling.answer(ctx, call, own[0], int(willpower))
    if own:
        rows = [call_posts.roll_buttons(ctx, call, [sheet], sheet) for sheet in own[:_MOST_OFFERED]]
        return Reply("For which of yours? Press **Roll** on the call again for the next.", rows)
    if is_gm(ctx):
        rest = Button("Roll for the rest", ComponentId("rest", args=(call.id,)), "primary")
        waiting = names(call.called.asked[who] for who in call.pending)
        return Reply(f"I am waiting for {waiting}. To roll for just one, use /roll with the as option.", [[rest]])
    if any(sheet.player == ctx.user and sheet.id in call.answers for sheet in ctx.scene.everyone()):
        raise Refused("Your roll is in already. One each.")
    raise Refused("That call is not for any character of yours. /roll makes a roll of your own.")


@routes.on("rest", only="gm")
async def roll_for_the_rest(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Result:
    return await calling.skip(ctx, [await _open_call(ctx, pressed)])


@routes.on("rolls", reads=True)
async def show_results(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """Every result that the caller may read, with its faces."""
    lines = []
    for answer in (await _call(ctx, pressed)).answers.values():
        if answer.secret is None:
            lines.append(call_posts.answer_in_words(answer, with_dice=True))
        elif secret_rolls.may_read(ctx, answer.secret):
            lines.append(secret_rolls.revealed(answer.secret))
    if not lines:
        raise Refused("There is no result there for you. A secret roll is for the roller and the GMs.")
    return Reply("\n".join(lines))
