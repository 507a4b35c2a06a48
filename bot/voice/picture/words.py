"""The board in words: the picture's captions, and its alt text."""

from rules.names import listed, visible
from rules.view import Board, Row

LONGEST_ALT_TEXT = 1024
DAMAGE = {"W": "wounded", "I": "incapacitated", "K": "killed", "D": "destroyed"}


def progress(board: Board) -> list[str]:
    runner = "Not yet begun" if board.phase == "setup" or not board.round else f"Round {board.round}"
    return [board.game, runner, f"{board.pace} pace"]


def news(board: Board) -> str | None:
    if board.winner:
        return f"Won by {board.winner}"
    if board.phase == "over":
        return "Over, with no winner"
    return "Paused" if board.paused else None


def standing(row: Row) -> str | None:
    return "gone" if row.gone else "down" if row.down else None


def feet(position: int) -> str:
    return f"{position:,}".replace("-", "−")


def alt_text(board: Board) -> str:
    """Describe the board as fully as fits: every detail, or names and who is out, or only the first few names."""
    awaited = [row.name for row in board.rows if row.awaited]
    opening = [f"Register of {board.title}: {', '.join(progress(board))}", news(board)]
    opening.append(f"Waiting for {listed(awaited, most=5)}" if awaited else None)
    head = visible(" ".join(f"{sentence}." for sentence in opening if sentence))
    if not board.rows:
        return f"{head} Nobody has joined."[:LONGEST_ALT_TEXT]
    full = " ".join([head, *(visible(f"{n}. {_in_full(row)}.") for n, row in enumerate(board.rows, 1))])
    if len(full) <= LONGEST_ALT_TEXT:
        return full
    brief = [visible(_in_brief(row)) for row in board.rows]
    for most in range(len(brief), 0, -1):
        text = f"{head} In order: {listed(brief, most=most)}."
        if len(text) <= LONGEST_ALT_TEXT:
            return text
    return head[:LONGEST_ALT_TEXT]


def _in_full(row: Row) -> str:
    facts = [standing(row), *row.wounds]
    said = " ".join(row.wounds).lower()
    for part, level in (row.body or {}).items():
        if level in DAMAGE and (name := part.replace("_", " ")) not in said:
            facts.append(f"{name} {DAMAGE[level]}")
    facts += [*row.marks, *(f"{label} {amount}" for label, amount in row.gauges.items())]
    if row.position is not None and not row.gone:
        facts.append(f"at {feet(row.position)} ft")
    return ", ".join([f"{row.name} ({row.side})", *filter(None, facts)])


def _in_brief(row: Row) -> str:
    worst = standing(row) or next(iter(row.wounds), None)
    return f"{row.name} ({worst})" if worst else row.name
