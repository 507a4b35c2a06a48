"""The commands of SSKiller alone."""

from typing import Any, Literal

from discord.app_commands import Range

from bot.features.characters import characters
from bot.features.fights import fights
from bot.games.sskiller import handlers
from bot.interactions import completers
from bot.interactions.slash import Commands, Count, Prose
from bot.referee.authority import require_game
from bot.referee.context import CommandContext
from bot.voice.messages import Reply
from rules.options import given
from rules.refusal import Refused
from rules.sskiller.damage import TOP_ROW
from rules.sskiller.events import Mishap
from rules.sskiller.game import SSKiller
from rules.sskiller.state import FARTHEST, MOST_LIVES, MOST_SIPS, MOST_SKILL
from rules.state import Tactic

commands = Commands()

commands.group("hero", "SSKiller: make and equip a Hero")
commands.group("monster", "GM: SSKiller enemies")
# A command holds 25 subcommands at most, so this game's share of /gm is a group.
commands.group("gm sskiller", "SSKiller's own rulings")

Skill = Range[int, 1, MOST_SKILL]
Level = Range[int, 0, MOST_SKILL]
Rows = Range[int, 0, TOP_ROW]
Sips = Range[int, 0, MOST_SIPS]
Feet = Range[int, -FARTHEST, FARTHEST]
Kind = Literal["sword", "axe", "hammer", "unarmed", "other"]
Material = Literal["flesh", "wood", "stone"]
Difficulty = Literal["easy", "normal", "hard", "very hard"]
Effect = Literal["damage", "stun", "heal", "protect", "narrated"]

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
_STEP = ("Such as attack, punch, run past, Stun Bolt on Olg, or move 15", completers.from_game("step"))
_POWER: dict[str, Any] = {
    "difficulty": "Normal by default",
    "effect": "Narrated by default",
    "row": "For damage: its attack row",
    "touch": "It reaches only 5 ft; so by default for healing",
    "forget": "Withdraw the definition",
}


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
    "Add an enemy to the fight",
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
    return fights.add_npcs(ctx, name, options, count, tactic, side)


@commands.slash(
    "cast",
    "SSKiller: cast a spell, or use a power or Hero skill",
    spell=("Which; a new one waits for the GM's ruling", completers.from_game("spell")),
    target=("Whom; a cure or Protection is on yourself by default", completers.CHARACTER),
    against=("For Protection: which kind of attacker", completers.from_game("against")),
    location=("For a cure: which wound; by default the worst", completers.from_game("location")),
    effect="For a new spell: what you mean it to do",
    row="For a new spell that does damage: the attack row that you propose",
    no_hands="Cast without hands, one step harder",
    subdue="For damage: strike to knock out",
    move="Feet to close by first, or with a minus to back away after",
)
def cast(
    ctx: CommandContext,
    spell: str,
    target: str | None = None,
    against: str | None = None,
    location: str | None = None,
    effect: Effect | None = None,
    row: Rows | None = None,
    no_hands: bool | None = None,
    subdue: bool | None = None,
    move: Feet | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(spell=spell, against=against, location=location, effect=effect, row=row, no_hands=no_hands)
    return handlers.cast_spell(ctx, as_, target, text, options | given(subdue=subdue, move=move))


@commands.slash("spells", "SSKiller: what this campaign's spells do", reads=True)
def spells(ctx: CommandContext) -> Reply:
    return handlers.list_powers(ctx)


@commands.slash(
    "combo",
    "SSKiller: chain several steps in one turn, or run past a foe",
    first=_STEP,
    second=_STEP,
    third=_STEP,
    fourth=_STEP,
    target=("Whom, for the steps that name nobody", completers.TARGET),
    needs="Which step must succeed for a later one to go ahead; by default the first",
)
def combo(
    ctx: CommandContext,
    first: str,
    second: str | None = None,
    third: str | None = None,
    fourth: str | None = None,
    target: str | None = None,
    needs: Literal["first", "previous", "nothing"] | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    options = given(first=first, second=second, third=third, fourth=fourth, needs=needs)
    return handlers.order(ctx, as_, "combo", target, text, options)


@commands.slash(
    "wait-for",
    "SSKiller: hold an action until something happens",
    trigger=(
        "A foe attacks, moves or arrives; or your own words, for the GM to judge",
        completers.from_game("trigger"),
    ),
    foe=("Which foe; by default, any", completers.TARGET),
    then=("What you do then; by default, attack", completers.from_game("step")),
    target=("At whom; by default, whoever sets it off", completers.COMBATANT),
)
def wait_for(
    ctx: CommandContext,
    trigger: str,
    foe: str | None = None,
    then: str | None = None,
    target: str | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    return handlers.order(ctx, as_, "wait-for", target, text, given(trigger=trigger, foe=foe, then=then))


@commands.slash(
    "move",
    "SSKiller: spend the turn moving, up to 30 ft",
    target=("Whom to run to", completers.TARGET),
    feet="How far; with a minus, away from the target or down the line",
    to="A place on the line, in feet",
)
def move(
    ctx: CommandContext,
    target: str | None = None,
    feet: Feet | None = None,
    to: Feet | None = None,
    text: Prose | None = None,
    as_: str | None = None,
) -> Reply:
    return handlers.order(ctx, as_, "move", target, text, given(feet=feet, to=to))


@commands.slash("watch", "SSKiller: spend the turn watching")
def watch(ctx: CommandContext, target: str | None = None, text: Prose | None = None, as_: str | None = None) -> Reply:
    return handlers.order(ctx, as_, "watch", target, text, {})


@commands.slash(
    "gm sskiller spell",
    "Define a spell for the campaign",
    name=("Which spell", completers.from_game("any-spell")),
    **_POWER,
)
def define_spell(
    ctx: CommandContext,
    name: str,
    difficulty: Difficulty | None = None,
    effect: Effect | None = None,
    row: Rows | None = None,
    touch: bool | None = None,
    forget: bool | None = None,
) -> Reply:
    options = given(difficulty=difficulty, effect=effect, row=row, touch=touch, forget=forget)
    return handlers.define(ctx, "spells", name, options)


@commands.slash(
    "gm sskiller hero-skill",
    "Define a Hero skill",
    name=("Which Hero skill", completers.from_game("hero-skill")),
    **_POWER,
)
def define_hero_skill(
    ctx: CommandContext,
    name: str,
    effect: Literal["damage", "stun", "heal", "protect", "narrated", "avert"] | None = None,
    row: Rows | None = None,
    difficulty: Difficulty | None = None,
    touch: bool | None = None,
    forget: bool | None = None,
) -> Reply:
    options = given(difficulty=difficulty, effect=effect, row=row, touch=touch, forget=forget)
    return handlers.define(ctx, "hero-skills", name, options)


@commands.slash(
    "gm sskiller trigger",
    "Set off a waiting action",
    character=("Who is waiting", completers.COMBATANT),
    cause=("Who set it off", completers.COMBATANT),
)
def trigger(ctx: CommandContext, character: str, cause: str | None = None) -> Reply:
    return handlers.fire(ctx, character, cause)


@commands.slash(
    "gm sskiller mishap",
    "Replace the latest mishap",
    result="A stuck weapon, an attack on an ally or on oneself, or nothing",
    next="Choose the next mishap instead",
)
def mishap(ctx: CommandContext, result: Mishap, next: bool = False) -> Reply:
    return handlers.choose_mishap(ctx, result, next)


@commands.slash(
    "gm sskiller waive", "Waive the return blow on a run past", character=("Who runs", completers.COMBATANT)
)
def waive(ctx: CommandContext, character: str) -> Reply:
    return handlers.waive(ctx, character)


@commands.slash(
    "gm sskiller place",
    "Say where people stand",
    character=("Who, with commas between", completers.COMBATANTS),
    position="Feet along the line; everyone starts at 0",
)
def place(ctx: CommandContext, character: str, position: Feet) -> Reply:
    return handlers.place(ctx, character, position)
