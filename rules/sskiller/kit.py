"""Weapons, and the Hero skills that go with them (K6, K14)."""

import re

from rules.names import fold, matches, pick
from rules.options import Value
from rules.sskiller import damage
from rules.sskiller.state import Creature, Weapon

RUNNING, ARMOUR, MAGIC = "Running", "Armour", "Magic"
SECOND_ATTACK = {"Sword Skill": "sword", "Martial Arts": "unarmed"}
# The kind of weapon that each needs, and what it is one row better against.
MATERIAL_BONUSES = {"Axeman": ("axe", "wood"), "Hammer": ("hammer", "stone")}
HERO_SKILLS = (RUNNING, ARMOUR, *SECOND_ATTACK, *MATERIAL_BONUSES)
MATERIALS = ("flesh", "wood", "stone")

NAMELESS, FISTS = "weapon", "fists"
FIST_ROW = 2
KNOWN_ROWS = {"bird": 2, "cat": 4, "bear": 6, "Priest Hack": 12}
_WORDS_BY_KIND = {
    "sword": ("sword", "sabre", "rapier", "cutlass", "scimitar", "claymore", "katana"),
    "axe": ("axe", "hatchet", "priesthack"),
    "hammer": ("hammer", "mallet", "maul"),
    "unarmed": ("fist", "punch", "kick", "unarmed"),
}
KINDS = (*_WORDS_BY_KIND, "other")
_BARE_HANDS = (FISTS, "fist", "punch", "unarmed")
_SHOOTS = re.compile(r"\b((long|short|cross)?bow|sling(shot)?|catapult|pistol|musket|rifle|gun|blowpipe)s?$", re.I)
_TRAIT = re.compile(r"(skill|row):?(\d{1,3})|(ranged|twohanded|melee)")
# Rows of armour, by what people call it.
ARMOUR_WORDS = {
    f"{kind}{noun}": rows
    for kind, rows in damage.ARMOURS.items()
    for noun in ("", " mail", " armour", " armor", " mail armour", " jerkin", " shirt")
} | {"none": 0, "no armour": 0, "mail": damage.ARMOURS["chain"], "full plate": damage.ARMOURS["plate"]}


def read_weapon(typed: str) -> dict[str, Value]:
    """The options that a phrase such as "a bow (skill 12, row 7, ranged)" gives."""
    name = re.sub(r"(?i)^(?:an?|my|her|his|their)\s+(?=\w)", "", typed.strip())
    bracketed = re.fullmatch(r"(.+)\(([^()]+)\)", name)
    traits = [_TRAIT.fullmatch(fold(part)) for part in re.split("[,;]", bracketed[2])] if bracketed else []
    if not (bracketed and all(traits)):
        return {"weapon": name}
    options: dict[str, Value] = {"weapon": bracketed[1].strip()}
    for trait in filter(None, traits):
        if trait[1]:
            options[trait[1]] = int(trait[2])
        else:
            options["two-handed" if trait[3] == "twohanded" else "ranged"] = trait[3] != "melee"
    return options


def shoots(name: str) -> bool:
    return bool(_SHOOTS.search(name))


def kind_of(name: str) -> str:
    if name == NAMELESS:
        return "any"
    return next((kind for kind, words in _WORDS_BY_KIND.items() if any(word in fold(name) for word in words)), "other")


def fists(creature: Creature) -> Weapon:
    own = next((weapon for weapon in creature.weapons if weapon.kind == "unarmed"), None)
    return own or Weapon(FISTS, creature.weapons[0].skill, FIST_ROW, "unarmed")


def available_weapons(creature: Creature) -> list[Weapon]:
    return list(dict.fromkeys([*creature.weapons, fists(creature)]))


def find_weapon(creature: Creature, typed: str | None) -> Weapon:
    if not typed:
        return creature.weapons[0]
    if fold(typed) in _BARE_HANDS and not matches(typed, creature.weapons, lambda weapon: weapon.name):
        return fists(creature)
    return pick(typed, available_weapons(creature), lambda weapon: weapon.name, "weapon on the sheet")


def held(creature: Creature, name: str | None) -> Weapon:
    """The weapon that an order named, or the usual one if the GM has since taken it away."""
    return next((weapon for weapon in available_weapons(creature) if weapon.name == name), creature.weapons[0])


def suits(weapon: Weapon, kind: str) -> bool:
    return weapon.kind == kind or (weapon.kind == "any" and kind != "unarmed" and not weapon.ranged)


def second_attack_skill(creature: Creature, weapon: Weapon) -> str | None:
    return next((s for s, kind in SECOND_ATTACK.items() if s in creature.hero_skills and suits(weapon, kind)), None)


def material_bonus_skill(creature: Creature, weapon: Weapon, target: Creature) -> str | None:
    for skill, (kind, material) in MATERIAL_BONUSES.items():
        if skill in creature.hero_skills and suits(weapon, kind) and target.made_of == material:
            return skill
    return None


def armour_of(creature: Creature, *, hide_stacks: bool) -> int:
    skill = creature.hero_skills.get(ARMOUR, 0)
    return damage.best_armour(creature.armour, creature.hide, skill, hide_stacks=hide_stacks)


def skills_of(creature: Creature) -> dict[str, int]:
    """The level of every weapon, skill and spell that the character could make a check on, by name."""
    rolled = {name: level for name, level in creature.hero_skills.items() if name != ARMOUR}
    magic = {MAGIC: creature.magic} if creature.magic else {}
    return (
        {weapon.name: weapon.skill for weapon in available_weapons(creature)}
        | creature.skills
        | magic
        | creature.spells
        | rolled
    )
