"""Rolls in a scene. The game gives no untrained level and no opposed check, so both are ours."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.events import Event
from rules.names import pick_word
from rules.options import Options, number, only
from rules.rolls import Rolling
from rules.scene import Scene
from rules.sskiller import checks, events, gm_rulings, kit, validate_order
from rules.sskiller.state import MOST_SKILL, TITLE, Creature

UNTRAINED = 8


class CreatureRolling(Rolling[Creature]):
    def skills(self, sheet: Creature) -> Iterable[str]:
        return kit.skills_of(sheet)

    def is_able(self, sheet: Creature) -> bool:
        return not sheet.helpless

    def settle(self, options: Options) -> Options:
        settled = dict(options)
        validate_order.refuse_willpower(settled.pop("willpower", None))
        only(settled, ("difficulty", "modifier"), TITLE)
        number(settled, "modifier", -MOST_SKILL, MOST_SKILL)
        if "difficulty" in settled:
            settled["difficulty"] = pick_word(str(settled["difficulty"]), checks.DIFFICULTIES, "difficulty")
        return settled

    def roll(self, scene: Scene, sheet: Creature, skill: str, options: Options, *, in_secret: bool = False) -> Event:
        untrained = skill not in kit.skills_of(sheet)
        if untrained:
            hero_skills = {name: level for name, level in sheet.hero_skills.items() if name != skill}
            sheet = replace(sheet, skills={skill: UNTRAINED}, hero_skills=hero_skills)
        checked = gm_rulings.plain_check(scene, sheet, {**options, "skill": skill})
        checked.untrained = untrained and not sheet.is_npc
        return checked

    def opposed(self, hers: Event, theirs: Event, skill: str) -> Event:
        assert isinstance(hers, events.Checked) and isinstance(theirs, events.Checked)
        check = theirs.check
        if check.base is None:
            # Its name for the skill, or a spell's difficulty, would show what is on an NPC's sheet.
            check = events.Check(skill, check.roll, check.outcome)
        secret = hers.secret | {f"opposing {name}": value for name, value in theirs.secret.items()}
        return events.ChecksOpposed(
            hers.who, hers.check, theirs.who, check, hers.untrained, theirs.untrained, secret=secret
        )
