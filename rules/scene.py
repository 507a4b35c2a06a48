"""The scene that commands and games work on. `BaseScene` has its fields and methods."""

from typing import Any

from rules.base_scene import BaseScene
from rules.ruleset import RuleSet

Scene = BaseScene[RuleSet[Any, Any]]
