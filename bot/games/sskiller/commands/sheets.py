"""/hero and /monster."""

from typing import Any

from discord.app_commands import Range

from bot.features.characters import characters
from bot.features.npcs import adding
from bot.games.sskiller import handlers
from bot.games.sskiller.commands.option_types import Kind, Level, Material, Rows, Sips, Skill
from bot.interactions import completers
from bot.interactions.slash import Commands, Count
from bot.referee.authority import require_game
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import given
from rules.refusal import Refused
from rules.sskiller.game import SSKiller
from rules.sskiller.state import MOST_LIVES
from rules.state import Tactic

commands = Commands()

commands.group("hero", "SSKiller: make and equip a Hero")
commands.group("monster", "GM: SSKiller enemies")

_SHEET: dict[str, Any] = {
    "skill": "Weapon skill: an attack hits at this or under, on 3d6",
    "row": "The weapon's attack row: a bird is 2, a cat 4, a bear 6",
    "armour": "Worn armour in rows: leather 1, chain 2, plate 3",
    "hide": "Natural hide, in rows",
    "weapon": "The weapon's name",
    "ranged": "The weapon works at any distance",
    "two_handed": "The weapon needs both hands",
    "left_handed": "The left is the weapon arm",
    "magic": "Skill with any spell that is not on the sheet",
    "potions": "Healing potions, of 4 sips each",
    "sips": "Sips of healing potion, besides any whole potions",
    "species": "What Protection would call it, besides its name",
    "made_of": "For Axeman and Hammer; flesh by default",
}
_LEVEL = "The skill, for 3d6 to roll under; 0 takes it off the sheet"


@commands.slash("hero create", "Make an SSKiller Hero", name="The Hero's name", **_SHEET)
def create(
    ctx: CommandContext,
    name: str,
    skill: Skill,
    row: Rows,
    armour: Rows | None = None,
    weapon: str | None = None,
    ranged: bool | None = None,
    two_handed: bool | None = None,
    left_handed: bool | None = None,
    magic: Level | None = None,
    potions: Range[int, 0, 24] | None = None,
) -> Reply:
    require_game(ctx, SSKiller, "hero")
    options = given(skill=skill, row=row, armour=armour, weapon=weapon, ranged=ranged, two_handed=two_handed)
    return characters.create(ctx, name, options | given(left_handed=left_handed, magic=magic, potions=potions))


@commands.slash("hero edit", "Change a sheet; skill and row are the usual weapon's", name="A new name", **_SHEET)
def edit(
    ctx: CommandContext,
    name: str | None = None,
    skill: Skill | None = None,
    row: Rows | None = None,
    armour: Rows | None = None,
    hide: Rows | None = None,
    magic: Level | None = None,
    potions: Range[int, 0, 24] | None = None,
    sips: Sips | None = None,
    left_handed: bool | None = None,
    species: str | None = None,
    made_of: Material | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(skill=skill, row=row, armour=armour, hide=hide, magic=magic, potions=potions, sips=sips)
    return handlers.edit(ctx, as_, name, options | given(left_handed=left_handed, species=species, made_of=made_of))


@commands.slash(
    "hero weapon",
    "Add, change or drop a weapon",
    name=("A new weapon, or one on the sheet", completers.from_game("own-weapon")),
    kind="For Hero skills; by default, guessed from the name",
    usual="Make it the usual weapon",
    drop="Take it off the sheet",
    **_SHEET,
)
def weapon(
    ctx: CommandContext,
    name: str,
    skill: Skill | None = None,
    row: Rows | None = None,
    ranged: bool | None = None,
    two_handed: bool | None = None,
    kind: Kind | None = None,
    usual: bool | None = None,
    drop: bool = False,
    as_: str | None = None,
) -> Reply:
    options = given(weapon=name, skill=skill, row=row, ranged=ranged, two_handed=two_handed, kind=kind, usual=usual)
    if drop and len(options) > 1:
        raise Refused("A weapon that is dropped cannot be changed as well. Give drop with its name alone.")
    return handlers.edit(ctx, as_, None, given(drop_weapon=name) if drop else options)


@commands.slash(
    "hero skill",
    "Set an ordinary skill, for /roll",
    name=("Such as Climbing", completers.from_game("own-skill")),
    level=_LEVEL,
)
def skill(ctx: CommandContext, name: str, level: Level, as_: str | None = None) -> Reply:
    return handlers.edit(ctx, as_, None, given(skill=name, level=level))


@commands.slash(
    "hero hero-skill",
    "Set a Hero skill",
    name=("One of the game's, or your own", completers.from_game("hero-skill")),
    level=_LEVEL,
)
def hero_skill(ctx: CommandContext, name: str, level: Level, as_: str | None = None) -> Reply:
    return handlers.edit(ctx, as_, None, given(hero_skill=name, level=level))


@commands.slash(
    "hero spell",
    "Set a spell or power",
    name=("One of the campaign's, or your own", completers.from_game("any-spell")),
    level=_LEVEL,
)
def spell(ctx: CommandContext, name: str, level: Level, as_: str | None = None) -> Reply:
    return handlers.edit(ctx, as_, None, given(spell=name, level=level))


@commands.slash(
    "monster add",
    "Add an enemy to the fight; with no fight, keep one in secret",
    only="gm",
    name="Its name",
    hero="Secretly a Hero, with hit locations",
    lives="For a Hero: charges in its ring; none by default",
    **_SHEET,
)
def add(
    ctx: CommandContext,
    name: str,
    skill: Skill,
    row: Rows,
    armour: Rows | None = None,
    hide: Rows | None = None,
    hero: bool | None = None,
    count: Count = 1,
    tactic: Tactic | None = None,
    side: str | None = None,
    weapon: str | None = None,
    ranged: bool | None = None,
    two_handed: bool | None = None,
    species: str | None = None,
    made_of: Material | None = None,
    lives: Range[int, 0, MOST_LIVES] | None = None,
) -> Reply:
    require_game(ctx, SSKiller, "monster")
    options = given(skill=skill, row=row, armour=armour, hide=hide, hero=hero, weapon=weapon, ranged=ranged)
    options |= given(two_handed=two_handed, species=species, made_of=made_of, lives=lives)
    return adding.add(ctx, name, options, count, tactic, side)
