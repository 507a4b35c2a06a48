"""Phrases that every format of a transcript uses."""

import re
from datetime import UTC, datetime

from bot.features.history.transcript.model import Transcript
from bot.voice.markdown import day, moment
from bot.voice.markup import counted
from rules.view import Board

_TIME = re.compile(r"<t:(\d+):f>(?: \(<t:\d+:R>\))?")


def with_dates(markdown: str) -> str:
    """Replace Discord's timestamps with dates."""
    return _TIME.sub(lambda time: moment(datetime.fromtimestamp(int(time[1]), UTC)), markdown)


def outcome(board: Board) -> str:
    if board.phase != "over":
        return f"Still being fought, in round {board.round}" if board.round else "Not yet begun"
    length = f", after {counted(board.round, 'round')}" if board.round else ""
    return (f"Won by {board.winner}" if board.winner else "Ended with no winner") + length


def particulars(transcript: Transcript) -> str:
    days = dict.fromkeys(day(entry.at) for entry in (*transcript.entries[:1], *transcript.entries[-1:]))
    return " · ".join([transcript.board.game, transcript.campaign, " to ".join(days)])
