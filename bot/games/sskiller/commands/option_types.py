"""The values that this game's options take."""

from typing import Literal

from discord.app_commands import Range

from rules.sskiller.damage import TOP_ROW
from rules.sskiller.state import FARTHEST, MOST_SIPS, MOST_SKILL

Skill = Range[int, 1, MOST_SKILL]
Level = Range[int, 0, MOST_SKILL]
Rows = Range[int, 0, TOP_ROW]
Sips = Range[int, 0, MOST_SIPS]
Feet = Range[int, -FARTHEST, FARTHEST]
Kind = Literal["sword", "axe", "hammer", "unarmed", "other"]
Material = Literal["flesh", "wood", "stone"]
Difficulty = Literal["easy", "normal", "hard", "very hard"]
Effect = Literal["damage", "stun", "heal", "protect", "narrated"]
