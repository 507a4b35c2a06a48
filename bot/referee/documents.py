"""The JSON that the referee stores. Add fields with defaults, and never change a default."""

import hashlib
import zlib
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct, field

from bot.referee import patches
from bot.referee.dice import Seed
from bot.referee.patches import Patch, Pieces
from bot.referee.timing.calendar import Calendar
from bot.voice.messages import Card
from bot.voice.passage import Style
from bot.voice.posts import Entry
from bot.voice.story.memory import CampaignMemory, FightMemory
from rules.options import Value
from rules.state import Combatant, Data, Fight, Tactic

T = TypeVar("T")
AnyFight = Fight[Combatant]
# Stands for the id of any member who has been forgotten.
FORGOTTEN = 0


class Template(Data, kw_only=True):
    sheet: dict[str, Any]
    tactic: Tactic | None = None
    # None is the NPCs' usual side.
    side: str | None = None


class Habits(Data, kw_only=True):
    """How a kept NPC enters a fight. None is the usual."""

    tactic: Tactic | None = None
    side: str | None = None


class Foe(Data, kw_only=True):
    """One line of an encounter. It has a kept NPC's id, a template's name or a ready-made enemy's."""

    kept: str = ""
    template: str = ""
    ready: str = ""
    count: int = 1
    # None is the NPC's own.
    tactic: Tactic | None = None
    side: str | None = None

    @property
    def is_itself(self) -> bool:
        """It is the kept NPC in person, and not copies."""
        return bool(self.kept) and self.count == 1


class Submission(Data, kw_only=True):
    """A sheet that waits for a GM's approval."""

    # The key of the command that last changed it.
    key: str
    # The fight that she is to join once approved, and on which side.
    fight: str = ""
    side: str | None = None


class Campaign(Data, kw_only=True):
    name: str
    ruleset: str
    house_rules: dict[str, Value] = {}
    lore: dict[str, Any] = {}
    templates: dict[str, Template] = {}
    # The latest names, which must not be taken as short for another template's.
    deleted_templates: list[str] = []
    calendar: Calendar = field(default_factory=Calendar)
    style: Style = "story"
    needs_approval: bool = False
    # By the character's id.
    unapproved: dict[str, Submission] = {}
    # Kept NPCs are among the characters, and dropped ones among the retired. These are by id.
    npc_habits: dict[str, Habits] = {}
    dropped_npcs: list[str] = []
    encounters: dict[str, list[Foe]] = {}


class Presence(Data, kw_only=True):
    """Kept only for a player who is away or has just missed a deadline."""

    missed: int = 0
    away: bool = False
    # None means until her next command.
    until: int | None = None


class Posted(Data, kw_only=True):
    """The post that asks for the approval of a player's sheets."""

    channel: int
    mark: str
    by: int | None = None


class CampaignPeople(Data, kw_only=True):
    """A campaign's GMs and absences, which undo does not restore. Kept in `campaigns.staff`."""

    gms: list[int]
    presence: dict[int, Presence] = {}
    memory: CampaignMemory = field(default_factory=CampaignMemory)
    lines_dealt: dict[str, int] = {}
    # The ids of the fights that ended most lately, the oldest first. Only these keep their undo data.
    finished: list[str] = []
    # For each barred member, whether her characters are retired too.
    barred: dict[int, bool] = {}
    # The fingerprints of barred members who have since been forgotten.
    barred_forgotten: list[str] = []
    # By the key in each `Submission`.
    approval_posts: dict[str, Posted] = {}
    # The name under which each kept NPC has appeared, by id. No undo makes the players forget.
    met: dict[str, str] = {}
    # The names of the latest fights' NPCs.
    earlier_npcs: list[str] = []

    def absent(self, now: int) -> frozenset[int]:
        return frozenset(user for user, p in self.presence.items() if p.away and (p.until is None or p.until > now))


class CharacterRecord(Data, kw_only=True):
    """A character's row. While she is fighting, that fight's copy of the sheet is the true one."""

    sheet: Raw
    fighting_in: int | None = None
    retired: bool = False


class Wait(Data, kw_only=True):
    due: int | None = None
    remind: int | None = None


class Nudge(Data, kw_only=True):
    """A post that only pings for some asks. It is deleted once they are answered."""

    mark: str
    asks: list[str]


class Call(Data, kw_only=True):
    """The post that has a fight's buttons: its lobby, or its latest call for orders. It is edited to stay true."""

    mark: str
    # The results that it was posted with, and the keys of the first and last commands that rolled for them.
    cards: list[Card] = []
    dice: list[str] = []
    pinged: list[int] = []
    # Lines beneath the call, such as who has fallen. In the lobby, her word on the latest arrival.
    notices: list[str] = []
    # 0 for a lobby.
    round: int = 0
    # How everyone stood when it was posted, if it sums up a round.
    standings: str = ""
    # The round's declarations by name, if it is their round's own call.
    declared: dict[str, str] | None = None
    # Turns taken since that pinged nobody. They move into the next post of results.
    so_far: list[Entry] = []
    dice_so_far: list[str] = []
    # The NPCs who were out when this round opened, and when the last did.
    out: list[str] = []
    out_earlier: list[str] = []
    # A digest of it as last posted or edited.
    shown: str = ""
    posts_below: int = 0


class FightBookkeeping(Data, kw_only=True):
    """A fight's seeds, deadlines and counters, which undo does not restore. Kept in `fights.office`."""

    number: int
    # The one in use is the last.
    seeds: list[Seed] = []
    # Raised by undo, to make every earlier button stale.
    epoch: int = 0
    waits: dict[str, Wait] = {}
    # The round whose orders share `round_due`.
    round: int = 0
    round_due: int | None = None
    paused_at: int | None = None
    board_posted: bool = False
    # It paused itself while every GM was away, so the first one back is to be told.
    gms_untold: bool = False
    call: Call | None = None
    nudges: list[Nudge] = []
    # A digest of the board as it was last wanted.
    board: str = ""
    told_half_down: bool = False
    # The bot lacked Embed Links at the latest command.
    no_cards: bool = False
    # The ids of removed combatants, in the order of their removal.
    removed: list[str] = []


class FightState(Data, kw_only=True):
    """The part of a fight that undo restores. Kept in `fights.state`."""

    fight: Raw
    deadline: int | None = None
    memory: FightMemory = field(default_factory=FightMemory)
    # Leads back to the state that the latest step of undo left, if a command that is not one has changed it since.
    drift: Patch | None = None


class Change(Struct, array_like=True):
    """One row as it was before a command."""

    kind: Literal["campaign", "fight", "character"]
    id: str
    before: str | None
    # A digest, by which undo knows that nothing else has changed it since.
    after: str


class Checkpoint(Struct, array_like=True):
    """The fight just before one action, and how many of the command's events came before it."""

    events: int
    round: int
    actor: str
    fight: Raw
    # The campaign's lore, if the command had changed it by then.
    lore: dict[str, Any] | None = None
    # Somebody gave the order for it.
    ordered: bool = False


class Turn(Struct, array_like=True):
    """A checkpoint as it is stored."""

    events: int
    round: int
    actor: str
    ordered: bool
    # A `Patch` from the fight before the last turn, or for the first from the fight before the command.
    patch: Raw = Raw(b"{}")
    lore: dict[str, Any] | None = None


class Undo(Data, kw_only=True):
    """All that is needed to take one command back."""

    changes: list[Change] = []
    # Before and after, for each player whom the command marked away or late.
    presence: dict[int, tuple[Presence | None, Presence | None]] = {}
    # From the fight after the command to the fight before it, and that state's own `drift`.
    patch: Patch | None = None
    drift: Patch | None = None
    turns: list[Turn] = []
    # The first format kept whole fights instead: these, and one among `changes`.
    checkpoints: list[Checkpoint] = []
    # For going back to an action: how far each record that it struck out was struck before.
    strikes: dict[int, int | None] = {}
    # How many of its events were the command's own, before the fight played on.
    own_events: int = 0
    # The campaign's lore afterwards, if the command changed it.
    lore: dict[str, Any] | None = None

    @property
    def changes_fight(self) -> bool:
        return self.patch is not None or any(change.kind == "fight" for change in self.changes)

    def state_before(self, after: Pieces) -> Pieces:
        whole = next((change.before for change in self.changes if change.kind == "fight"), None)
        return patches.of_state(whole) if whole else patches.applied(after, self.patch)

    def packed(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), 1)

    @classmethod
    def unpacked(cls, stored: bytes) -> "Undo":
        return msgspec.json.decode(zlib.decompress(stored), type=cls)


def encode(document: object) -> str:
    return msgspec.json.encode(document).decode()


def raw(document: object) -> Raw:
    return Raw(msgspec.json.encode(document))


def decode(stored: str | Raw, kind: type[T]) -> T:
    return msgspec.json.decode(stored, type=kind)


def digest(stored: str | None) -> str:
    return hashlib.blake2b(stored.encode(), digest_size=10).hexdigest() if stored is not None else ""
