"""/hero and /monster."""

from dataclasses import replace
from typing import Any

from discord.app_commands import Range

from bot.features.characters import characters
from bot.features.npcs import adding
from bot.games.sskiller.commands.option_types import Kind, Level, Material, Rows, Sips, Skill
from bot.interactions import completers
from bot.interactions.slash import Commands, Option
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import Options
from rules.refusal import Refused
from rules.sskiller.game import SSKiller
from rules.sskiller.state import MOST_LIVES

commands = Commands(game=SSKiller)

commands.group("hero", "SSKiller: make and equip a Hero")
commands.group("monster", "GM: SSKiller enemies")

_SHEET = {
    "skill": Option(Skill, "Weapon skill: an attack hits at this or under, on 3d6"),
    "row": Option(Rows, "The weapon's attack row: a bird is 2, a cat 4, a bear 6"),
    "armour": Option(Rows, "Worn armour in rows: leather 1, chain 2, plate 3"),
    "hide": Option(Rows, "Natural hide, in rows"),
    "weapon": Option(str, "The weapon's name"),
    "ranged": Option(bool, "The weapon works at any distance"),
    "two_handed": Option(bool, "The weapon needs both hands"),
    "left_handed": Option(bool, "The left is the weapon arm"),
    "magic": Option(Level, "Skill with any spell that is not on the sheet"),
    "potions": Option(Range[int, 0, 24], "Healing potions, of 4 sips each"),
    "sips": Option(Sips, "Sips of healing potion, besides any whole potions"),
    "species": Option(str, "What Protection would call it, besides its name"),
    "made_of": Option(Material, "For Axeman and Hammer; flesh by default"),
}
_LEVEL = Option(Level, "The skill, for 3d6 to roll under; 0 takes it off the sheet", required=True)


def _sheet(*names: str, required: bool = False) -> dict[str, Any]:
    """These of the sheet's options, in this order."""
    return {name: replace(_SHEET[name], required=required) for name in names}


commands.slash(
    "hero create",
    "Make an SSKiller Hero",
    name="The Hero's name",
    **_sheet("skill", "row", required=True),
    **_sheet("armour", "weapon", "ranged", "two_handed", "left_handed", "magic", "potions"),
)(characters.create)

commands.slash(
    "hero edit",
    "Change a sheet; skill and row are the usual weapon's",
    name="A new name",
    **_sheet("skill", "row", "armour", "hide", "magic", "potions", "sips", "left_handed", "species", "made_of"),
)(characters.edit)


@commands.slash(
    "hero weapon",
    "Add, change or drop a weapon",
    name=("A new weapon, or one on the sheet", completers.from_game("own-weapon")),
    **_sheet("skill", "row", "ranged", "two_handed"),
    kind=Option(Kind, "For Hero skills; by default, guessed from the name"),
    usual=Option(bool, "Make it the usual weapon"),
    drop="Take it off the sheet",
)
def weapon(ctx: CommandContext, name: str, drop: bool = False, as_: str | None = None, *, options: Options) -> Reply:
    if drop and options:
        raise Refused("A weapon that is dropped cannot be changed as well. Give drop with its name alone.")
    return characters.edit(ctx, as_=as_, options={"drop-weapon" if drop else "weapon": name, **options})


@commands.slash(
    "hero skill",
    "Set an ordinary skill, for /roll",
    name=("Such as Climbing", completers.from_game("own-skill")),
    level=_LEVEL,
)
def skill(ctx: CommandContext, name: str, as_: str | None = None, *, options: Options) -> Reply:
    return characters.edit(ctx, as_=as_, options={"skill": name, **options})


@commands.slash(
    "hero hero-skill",
    "Set a Hero skill",
    name=("One of the game's, or your own", completers.from_game("hero-skill")),
    level=_LEVEL,
)
def hero_skill(ctx: CommandContext, name: str, as_: str | None = None, *, options: Options) -> Reply:
    return characters.edit(ctx, as_=as_, options={"hero-skill": name, **options})


@commands.slash(
    "hero spell",
    "Set a spell or power",
    name=("One of the campaign's, or your own", completers.from_game("any-spell")),
    level=_LEVEL,
)
def spell(ctx: CommandContext, name: str, as_: str | None = None, *, options: Options) -> Reply:
    return characters.edit(ctx, as_=as_, options={"spell": name, **options})


commands.slash(
    "monster add",
    "Add an enemy to the fight; with no fight, keep one in secret",
    only="gm",
    name="Its name",
    **_sheet("skill", "row", required=True),
    **_sheet("armour", "hide"),
    hero=Option(bool, "Secretly a Hero, with hit locations"),
    weapon=replace(_SHEET["weapon"], after="side"),
    **_sheet("ranged", "two_handed", "species", "made_of"),
    lives=Option(Range[int, 0, MOST_LIVES], "For a Hero: charges in its ring; none by default"),
)(adding.add)
