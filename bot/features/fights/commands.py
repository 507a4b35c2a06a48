"""/fight."""

from bot.features.encounters.commands import ENCOUNTER
from bot.features.fights import fights, status
from bot.interactions import completers
from bot.interactions.slash import Commands
from bot.referee.authority import require
from bot.referee.context import CommandContext
from bot.referee.request import Handled
from bot.voice.messages import Reply
from rules.options import Options
from rules.state import Pace

commands = Commands()

commands.group("fight", "Open, join, follow and end a fight")

PACE = "brisk: everyone orders at once. book: one at a time"
DEADLINE = ("Time to answer, such as 24h, 90m or 2d; or none", completers.fixed("24h", "12h", "2d", "90m", "none"))


@commands.slash(
    "fight start",
    "Open a fight for joining",
    name="What to call it",
    pace=PACE,
    deadline=DEADLINE,
    encounter=("A fight that you have prepared, whose NPCs come in at once", ENCOUNTER),
)
async def start(
    ctx: CommandContext,
    name: str | None = None,
    pace: Pace = "brisk",
    deadline: str = "24h",
    encounter: str | None = None,
    *,
    game_options: Options,
) -> Handled:
    # Anyone may found a campaign in this way, and so become its GM.
    require(ctx, "gm" if ctx.has_campaign else None)
    return await fights.start(ctx, name, pace, deadline, game_options, encounter)


@commands.slash("fight join", "Bring your character into the fight")
def join(ctx: CommandContext, side: str | None = None, as_: str | None = None) -> Reply:
    return fights.join(ctx, as_, side)


@commands.slash(
    "fight begin",
    "GM: begin the fight",
    only="gm",
    started_by=("Who started it; by default, whoever has given an order, or else the enemy", completers.COMBATANT),
    jump="The enemy got the jump, and goes first",
    surprised=("Who is surprised, with commas between", completers.COMBATANTS),
    order=("The order of play, with commas between", completers.COMBATANTS),
)
def begin(
    ctx: CommandContext,
    started_by: str | None = None,
    jump: bool = False,
    surprised: str | None = None,
    order: str | None = None,
) -> Reply:
    return fights.begin(ctx, started_by, jump, surprised, order)


@commands.slash("fight leave", "Think better of it, before the fight begins")
def leave(ctx: CommandContext, as_: str | None = None) -> Reply:
    return fights.leave(ctx, as_)


@commands.slash("fight status", "The board, and who is awaited", reads=True)
async def show_status(ctx: CommandContext) -> Reply:
    return await status.status(ctx)


@commands.slash(
    "fight end", "GM: end the fight", only="gm", winner=("The winning side; by default, none", completers.SIDE)
)
def end(ctx: CommandContext, winner: str | None = None) -> Reply:
    return fights.end(ctx, winner)


@commands.slash(
    "fight move",
    "GM: bring a fight here from another channel of the campaign",
    only="gm",
    name=("Which fight", completers.one_of(fights.names_elsewhere)),
)
async def move(ctx: CommandContext, name: str) -> Handled:
    return await fights.move_here(ctx, name)
