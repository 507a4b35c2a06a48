"""Her memory of a fight and of a campaign. Both are stored as JSON: add fields with defaults."""

from rules.state import Data


class FightMemory(Data, kw_only=True):
    """Undo and rewind take it back with the fight."""


class CampaignMemory(Data, kw_only=True):
    """What she carries from one fight to the next."""
