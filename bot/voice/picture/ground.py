"""Where everyone stands: a line to scale, with the numbers of those at each spot gathered above it."""

from dataclasses import dataclass
from math import ceil

from bot.voice.picture.lettering import fit, width
from bot.voice.picture.page import INK, LEFT, PENCIL, RIGHT, SMALL, SMALL_BOLD, Page
from bot.voice.picture.shapes import shape, slope
from bot.voice.picture.sides import Badge
from bot.voice.picture.words import feet
from rules.view import Row

_TOKEN, _PITCH, _GAP, _LEADER = 40, 43, 24, 32


@dataclass
class Huddle:
    """Combatants drawn as one group, because they stand at one spot or too close to draw apart."""

    low: int
    high: int
    members: list[tuple[int, Row]]
    columns: int = 1

    @property
    def label(self) -> str:
        text = feet(self.low) if self.low == self.high else f"{feet(self.low)} to {feet(self.high)}"
        return fit(text, SMALL_BOLD, RIGHT - LEFT)[0]

    @property
    def width(self) -> int:
        return max(self.columns * _PITCH, width(self.label, SMALL_BOLD))

    @property
    def depth(self) -> int:
        return ceil(len(self.members) / self.columns)


def huddles(rows: list[Row]) -> list[Huddle]:
    spots: dict[int, list[tuple[int, Row]]] = {}
    for number, row in enumerate(rows, 1):
        if row.position is not None and not row.gone:
            spots.setdefault(row.position, []).append((number, row))
    found = [Huddle(spot, spot, members, ceil(len(members) / 8)) for spot, members in sorted(spots.items())]
    while len(found) > 1 and _breadth(found) > RIGHT - LEFT:
        at = min(range(len(found) - 1), key=lambda n: found[n + 1].high - found[n].low)
        members = found[at].members + found[at + 1].members
        found[at : at + 2] = [Huddle(found[at].low, found[at + 1].high, members, ceil(len(members) / 8))]
    while found and (tallest := max(found, key=lambda huddle: huddle.depth)).depth > 1:
        tallest.columns += 1
        if _breadth(found) > RIGHT - LEFT:
            tallest.columns -= 1
            break
    return found


def _breadth(found: list[Huddle]) -> int:
    return sum(huddle.width + _GAP for huddle in found) - _GAP


def draw_ground(page: Page, rows: list[Row], sides: dict[str, Badge]) -> None:
    if not (found := huddles(rows)):
        return
    low, span = found[0].low, found[-1].high - found[0].low

    def along(position: int) -> int:
        return LEFT + 30 + (RIGHT - LEFT - 60) * (position - low) // span if span else (LEFT + RIGHT) // 2

    end = page.write("Where they stand", LEFT, page.y + 28, SMALL_BOLD)
    page.write("in feet, by number in the register", end + 12, page.y + 28, SMALL, PENCIL)
    floor = page.y + 54 + max(huddle.depth for huddle in found) * _PITCH
    line = floor + 36 + _LEADER
    page.fill((LEFT, line - 1, RIGHT, line + 2), INK)
    spots = [(along(huddle.low) + along(huddle.high)) // 2 for huddle in found]
    for huddle, spot, centre in zip(found, spots, _spread(found, spots), strict=True):
        for at, (number, row) in enumerate(huddle.members):
            tier, column = divmod(at, huddle.columns)
            abreast = min(huddle.columns, len(huddle.members) - tier * huddle.columns)
            x = centre - abreast * _PITCH // 2 + column * _PITCH + 1
            middle = floor - tier * _PITCH - _PITCH // 2
            sides[row.side].pin(page, x, middle, text=str(number), size=_TOKEN, out=row.down)
        page.fill((centre - huddle.width // 2, floor + 2, centre + huddle.width // 2, floor + 4), PENCIL)
        page.write(huddle.label, centre, floor + 20, SMALL_BOLD, INK, 0.5)
        page.put(slope(spot - centre, _LEADER), min(spot, centre) - 1, line - _LEADER, PENCIL)
        page.fill((along(huddle.low), line - 3, along(huddle.high), line + 4), INK)
        for position in {row.position for _, row in huddle.members if row.position is not None}:
            page.put(shape("disc", 13, 13), along(position) - 6, line - 6)
    page.y = line + 20


def _spread(found: list[Huddle], spots: list[int]) -> list[int]:
    """The huddles' centres: over their spots, but pushed apart until none overlaps another or the edge."""
    lefts, edge = [], LEFT
    for huddle, spot in zip(found, spots, strict=True):
        lefts.append(max(edge, spot - huddle.width // 2))
        edge = lefts[-1] + huddle.width + _GAP
    edge = RIGHT
    for at in reversed(range(len(found))):
        lefts[at] = min(lefts[at], edge - found[at].width)
        edge = lefts[at] - _GAP
    return [left + huddle.width // 2 for left, huddle in zip(lefts, found, strict=True)]
