"""The commands that only SSKiller has."""

from typing import cast

from bot.features.characters import characters
from bot.features.gm import gm
from bot.features.orders import playing
from bot.referee.context import Desk
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Reply
from rules.events import Spoke
from rules.names import clean_prose
from rules.options import Options
from rules.sskiller import desk as rulings
from rules.sskiller import mishaps, powers, waiting
from rules.sskiller.game import SSKiller
from rules.sskiller.state import Brawler, Creature
from rules.state import Order


def edit(desk: Desk, as_: str | None, name: str | None, options: Options) -> Reply:
    desk.require_game(SSKiller, "hero")
    return characters.edit(desk, as_, name, options)


def order(desk: Desk, as_: str | None, action: str, target: str | None, text: str | None, options: Options) -> Reply:
    """The action has its command's name."""
    desk.require_game(SSKiller, action)
    return playing.order(desk, as_, action, target, text=text, options=options)


def cast_spell(desk: Desk, as_: str | None, target: str | None, text: str | None, options: Options) -> Reply:
    """An order for someone in a fight, even one that has not begun; otherwise it is cast at once."""
    desk.require_game(SSKiller, "cast")
    scene = desk.scene
    on_the_spot = scene.has_live_fight and as_ is None and desk.asked()
    if on_the_spot or scene.place_of(caster := scene.at_hand(desk.character(as_))):
        return playing.order(desk, as_, "cast", target, text=text, options=options)
    subject = scene.at_hand(desk.find(target)) if target else None
    if subject and scene.is_fighting(subject):
        desk.placed(caster)
    if prose := clean_prose(text):
        scene.tell(Spoke(caster.name, prose))
    spell = Order(action="cast", options=dict(options))
    rulings.use_at_once(scene, cast(Creature, caster), cast(Creature | None, subject), spell)
    desk.label = f"the spell of {caster.name}"
    return Reply("Done. The result is in the channel.")


def list_powers(desk: Desk) -> Reply:
    desk.require_game(SSKiller, "cast")
    shelves: dict[powers.Shelf, str] = {"spells": "Spells", "hero-skills": "Hero skills of the GM's own"}
    lines = []
    for shelf, heading in shelves.items():
        if known := powers.known(desk.scene, shelf).values():
            lines += [bold(heading), *(f"- {plain(power.name)}: {power.terms}" for power in known)]
    return Reply(
        "\n".join([*lines, small("Any other spell waits for the GM's ruling the first time that it is cast.")])
    )


def _as_gm(desk: Desk) -> None:
    desk.require_game(SSKiller, "gm sskiller")
    desk.require_gm()


def _brawler(desk: Desk, typed: str) -> Brawler:
    return cast(Brawler, desk.placed(gm.subject(desk, typed)))


def define(desk: Desk, shelf: powers.Shelf, name: str, options: Options) -> Reply:
    _as_gm(desk)
    powers.define(desk.scene, shelf, name, options)
    return Reply(gm.DONE)


def fire(desk: Desk, waiter: str, cause: str | None) -> Reply:
    _as_gm(desk)
    culprit = cast(Brawler, desk.scene.find_combatant(cause)) if cause else None
    waiting.fire(desk.scene, _brawler(desk, waiter), culprit)
    return Reply("It happens when the fight is resumed." if desk.scene.live.paused else gm.DONE)


def choose_mishap(desk: Desk, result: str, coming: bool) -> Reply:
    _as_gm(desk)
    mishaps.choose(desk.scene, result, coming=coming)
    return Reply(gm.DONE)


def waive(desk: Desk, runner: str) -> Reply:
    _as_gm(desk)
    rulings.waive(desk.scene, _brawler(desk, runner))
    return Reply(gm.DONE)


def place(desk: Desk, who: str, position: int) -> Reply:
    _as_gm(desk)
    rulings.place(desk.scene, cast(list[Brawler], desk.scene.find_combatants(who)), position)
    return Reply(gm.DONE)
