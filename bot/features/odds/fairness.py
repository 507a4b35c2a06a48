"""/fight fair. The set-up is rehearsed in a process of its own."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import msgspec

from bot.features.approval import approval
from bot.features.encounters import encounters, foes
from bot.features.encounters.encounters import ENCOUNTER
from bot.features.odds import fairness_report, rehearser
from bot.interactions import completers
from bot.interactions.routes import Answers, Routes
from bot.interactions.slash import Commands
from bot.referee.context import CommandContext
from bot.referee.documents import raw
from bot.voice.markup import bold, names
from bot.voice.messages import Button, ComponentId, Reply
from rules import chances, roster, rounds
from rules.refusal import Refused
from rules.rehearsal import Start, Tally
from rules.scene import Scene

commands, routes = Commands(), Routes()

TIMES = 1000
CPU_SECONDS = 20.0
SECONDS = 60.0
AT_ONCE = 2
# Time to start and to finish a round, after which a worker is taken to be stuck.
_GRACE = 30.0
# The worker gets no more of the environment than Python needs, so it never holds the token.
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")

_rehearsing: set[int] = set()


@contextmanager
def _turn(guild: int) -> Iterator[None]:
    """Hold one of the few places for a rehearsal. Each server may hold one, so that it cannot keep the others out."""
    if guild in _rehearsing or len(_rehearsing) >= AT_ONCE:
        raise Refused("I am rehearsing another fight just now. Ask again in a few seconds.")
    _rehearsing.add(guild)
    try:
        yield
    finally:
        _rehearsing.discard(guild)


def _spawn() -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", rehearser.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


async def in_a_worker(script: rehearser.Script) -> Tally:
    # Threads do the waiting: the offline table knows to wait for a thread, but not for asyncio's pipes.
    worker = await asyncio.to_thread(_spawn)
    try:
        said, trouble = await asyncio.to_thread(
            worker.communicate, msgspec.json.encode(script), script.seconds + _GRACE
        )
    finally:
        worker.kill()
        await asyncio.to_thread(worker.wait)
    if worker.returncode:
        raise RuntimeError(f"A rehearsal ended with status {worker.returncode}: {trouble.decode(errors='replace')}")
    return msgspec.json.decode(said, type=Tally)


@commands.slash(
    "fight fair",
    "GM: play the set-up a thousand times, to see who is likely to win",
    only="gm",
    reads=True,
    started_by=("Who would start it; by default, the enemy", completers.COMBATANT),
    jump="The enemy would get the jump, and go first",
    surprised=("Who would be surprised, with commas between", completers.COMBATANTS),
    order=("The order of play, with commas between", completers.COMBATANTS),
    encounter=("A prepared fight, to play against the campaign's characters as they stand", ENCOUNTER),
)
async def ask(
    ctx: CommandContext,
    started_by: str | None = None,
    jump: bool = False,
    surprised: str | None = None,
    order: str | None = None,
    encounter: str | None = None,
) -> Reply:
    rows = []
    if encounter is not None:
        scene, heading = await _staged(ctx, encounter)
    elif ctx.scene.live.under_way:
        raise Refused("The fight has begun, so it is too late to ask. /odds gives the chances of any one blow.")
    else:
        scene, heading, at = ctx.scene, "", ctx.latest.at
        rows = [[Button("Add an enemy", at.then("enemy")), Button("Begin", at.then("begin"), "primary")]]
    fight = scene.live
    starter = scene.find_combatant(started_by).id if started_by else None
    caught, seated = ([c.id for c in scene.find_combatants(typed)] for typed in (surprised, order))
    start = Start(starter, jump, caught, seated)
    # Whatever /fight begin would refuse is refused here, before a worker is started.
    trial = chances.trial(scene)
    trial.dice = rehearser.PracticeDice(0)
    rounds.begin(trial, start.opening(trial))
    script = rehearser.Script(
        ctx.game.key, raw(fight), scene.house_rules, scene.lore, start, TIMES, CPU_SECONDS, SECONDS
    )

    async def rehearse() -> Reply:
        with _turn(ctx.request.guild):
            tally = await in_a_worker(script)
        if not tally.played:
            raise Refused("I had no time to play that through even once. Try with fewer combatants, or later.")
        return Reply(heading + fairness_report.report(fight, start, tally, script.times), rows)

    return Reply(later=rehearse)


async def _staged(ctx: CommandContext, typed: str) -> tuple[Scene, str]:
    """Set up a saved encounter in a copy of the scene, with every character who could join. Returns a heading too."""
    name = encounters.named(ctx, typed)
    scene, ids = chances.trial(await encounters.as_they_stand(ctx)), count()
    scene.fight, scene.new_id = ctx.game.fight_type(name=name), lambda: str(next(ids))
    foes.bring_in(ctx, scene, name)
    unable = []
    for sheet in [sheet for sheet in scene.cast.values() if not sheet.is_npc]:
        if sheet.id in approval.unapproved(ctx) or not roster.is_fit(scene, sheet):
            unable.append(sheet.name)
        else:
            roster.join(scene, sheet)
    if not (party := [c.name for c in scene.live.present if not c.sheet.is_npc]):
        raise Refused("No player's character could fight it just now. /character list shows how they all are.")
    left_out = f" Left out, being down or not yet approved: {names(unable)}." if unable else ""
    return scene, f"{bold(name)}, against {names(party)} as they stand.{left_out}\n"


@routes.on("fair", only="gm", reads=True)
async def ask_from_lobby(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    if ctx.latest.id != pressed.fight:
        raise Refused("That fight is over. Use /fight fair for the one that is being set up.")
    return await ask(ctx)
