"""A roll that nobody has called for: of a skill, or of any dice."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.features.approval.approval import require_approved
from bot.features.rolls import call_state, calling, making, secret_rolls
from bot.features.rolls.call_state import RollsCall
from bot.features.rolls.events import DiceRolled, Throw
from bot.features.rolls.narration import working
from bot.interactions import completers
from bot.interactions.slash import Commands, Option, Prose, Willpower, difficulty_option
from bot.referee import naming
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.request import Handled, Result
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules import dice_notation, names, rolls
from rules.dice_notation import Formula
from rules.events import Event, Spoke
from rules.options import Options, only
from rules.refusal import Refused
from rules.state import Sheet

commands = Commands()

THE_GM = "The GM"


@dataclass
class Asked:
    """The options of /roll besides the skill or the dice, as they were typed."""

    as_: str | None
    against: str | None
    against_skill: str | None
    secret: bool
    text: str | None
    # Those that go to the game.
    options: Options


@commands.slash(
    "roll",
    "Roll a skill, or any dice",
    skill=("Which skill; one that is not on the sheet is rolled untrained", completers.from_game("skill")),
    dice="Instead of a skill, such as 2d6+3: up to 50 dice, of up to 100 sides",
    difficulty=difficulty_option("If the GM has named one"),
    willpower=Option(Willpower, "WP to spend, for a die each"),
    modifier=Option(int, "St. Trinians: dice to add. SSKiller: added to the skill"),
    against=("Who rolls against it", completers.CHARACTER),
    secret="Show the result only to you and the GMs",
)
async def roll(
    ctx: CommandContext,
    skill: str | None = None,
    dice: str | None = None,
    against: str | None = None,
    against_skill: str | None = None,
    secret: bool = False,
    text: Prose | None = None,
    as_: str | None = None,
    *,
    options: Options,
) -> Result:
    asked = Asked(as_, against, against_skill, secret, text, options)
    if skill is not None and dice is None:
        # The skill is the first option, so dice are often typed there.
        is_dice = dice_notation.is_dice(skill)
        return _roll_dice(ctx, asked, skill) if is_dice else await _roll_skill(ctx, asked, skill)
    if dice is not None and skill is None:
        return _roll_dice(ctx, asked, dice)
    raise Refused("Give either a skill, or some dice such as 2d6+3.")


async def _roll_skill(ctx: CommandContext, asked: Asked, typed: str) -> Handled:
    require_approved(ctx, sheet := rolls.require_able(ctx.scene, naming.character(ctx, asked.as_)))
    skill = rolls.find_skill(ctx.scene, typed, [sheet])
    opponent = making.find_opponent(ctx, asked.against, asked.against_skill, skill, [sheet])
    if call := await _call_answered(ctx, asked, sheet, skill):
        if prose := names.clean_prose(asked.text):
            ctx.scene.tell(Spoke(sheet.name, prose))
        return await calling.answer(ctx, call, sheet, int(asked.options.get("willpower", 0)))

    def throw() -> Event:
        return making.roll_skill(ctx, sheet, skill, asked.options, opponent, in_secret=asked.secret)

    handled = _make(ctx, asked, sheet.name, throw)
    if sheet.is_npc and not names.exact_matches(skill, list(ctx.game.rolling.skills(sheet)), str):
        handled.reply.text += f"\n{bold(sheet.name)} is untrained in {plain(skill)}, which the channel is not told."
    return handled


async def _call_answered(ctx: CommandContext, asked: Asked, sheet: Sheet, skill: str) -> RollsCall | None:
    """The open call that asks the character for this very roll, if any. Terms that were left out are the call's."""
    options = {name: value for name, value in ctx.game.rolling.settle(asked.options).items() if name != "willpower"}
    against = naming.find(ctx, asked.against).id if asked.against is not None else None
    for call in await call_state.open_here(ctx):
        called = call.called
        # Words that were meant to be secret would be posted with an answer.
        is_alike = not (asked.against_skill or (asked.secret and (asked.text or not called.in_secret)))
        is_alike = is_alike and options.items() <= called.options.items() and against in (None, called.against)
        if is_alike and sheet.id in call.pending and names.bare(called.skill) == names.bare(skill):
            return call
    return None


def _roll_dice(ctx: CommandContext, asked: Asked, typed: str) -> Result:
    only({**asked.options, **({"against-skill": True} if asked.against_skill else {})}, ("modifier",), "A roll of dice")
    formula = dice_notation.plus(dice_notation.parse(typed), int(asked.options.get("modifier", 0)))
    if not ctx.has_campaign and not (asked.as_ or asked.against):
        return _with_no_campaign(ctx, formula)
    own = [sheet for sheet in ctx.scene.everyone() if sheet.player == ctx.user]
    who = THE_GM if is_gm(ctx) else own[0].name if own else ctx.request.user_name
    by = "" if own or is_gm(ctx) else who
    if asked.as_ is not None:
        who = naming.character(ctx, asked.as_).name
    target = naming.find(ctx, asked.against).name if asked.against is not None else ""
    if target == who:
        raise Refused(f"{who} cannot be on both sides of a roll. Name somebody else.")

    def throw() -> Event:
        throws = _thrown(ctx, formula)
        return DiceRolled(who, throws, formula.added, target, _thrown(ctx, formula) if target else [], by)

    handled = _make(ctx, asked, who, throw, by)
    # An onlooker's dice are no sign that anybody is still playing.
    handled.plays_on = bool(own) or is_gm(ctx)
    return handled


def _thrown(ctx: CommandContext, formula: Formula) -> list[Throw]:
    return [Throw(ctx.dice.roll(term.dice, term.sides), term.subtracted, term.keep) for term in formula.terms]


def _with_no_campaign(ctx: CommandContext, formula: Formula) -> Reply:
    throws = _thrown(ctx, formula)
    total = sum(throw.total for throw in throws) + formula.added
    why = "Only you can see this, because I post only where there is a campaign. /campaign create opens one."
    return Reply(f"**You roll {total}.**\n{small(working(throws, formula.added))}\n{why}")


def _make(ctx: CommandContext, asked: Asked, who: str, throw: Callable[[], Event], by: str = "") -> Handled:
    """Make the roll, openly or in secret. `by` is the caller's username, if that stands for want of a character."""
    prose = names.clean_prose(asked.text)
    if not asked.secret:
        if prose:
            ctx.scene.tell(Spoke(who, prose))
        ctx.scene.tell(throw())
        ctx.describe(f"the roll for {who}")
        return Handled(Reply("Rolled. The result is in the channel."))
    # For whom a GM rolls is part of the secret.
    event = making.secretly(ctx, throw, THE_GM if is_gm(ctx) else who, ctx.user)
    event.by = by
    event.secret |= {"words": prose} if prose else {}
    ctx.scene.tell(event)
    ctx.describe("a secret roll")
    ctx.post(secret_rolls.notice(ctx, event))
    return Handled(Reply(f"{secret_rolls.revealed(event)}\nOnly you and the GMs can see this."))
