"""/help topic: a rule or a command, by a word."""

from collections.abc import Mapping

from bot.referee.desk import STALE, Desk
from bot.referee.taps import Answers, on_tap
from bot.voice import handbook
from bot.voice.handbook import Topic
from bot.voice.markup import clipped, plain, small
from bot.voice.messages import Button, Reply, Tap, in_rows
from rules.games import DEFAULT, GAMES
from rules.names import fold, visible
from rules.refusal import Refused

# What there is to say of each command, by its whole name, such as "/gm undo".
Commands = Mapping[str, str]
MOST_CHOICES = 25
_RELATED = 4


def _shelves(desk: Desk) -> tuple[list[Topic], list[Topic]]:
    """What applies here, and the other games' rules. With no campaign, they all may."""
    game = desk.game.key if desk.has_campaign else DEFAULT
    own = handbook.topics(game)
    others = [topic for other in GAMES if other != game for topic in handbook.topics(other) if topic.of]
    return (own, others) if desk.has_campaign else (own + others, [])


def buttons(desk: Desk, *words: str) -> list[Button]:
    """One for the first topic of each word that has any here."""
    own = _shelves(desk)[0]
    return [_button(found[0]) for word in words if (found := handbook.exactly(word, own))]


def _button(topic: Topic) -> Button:
    return Button(topic.label, Tap("help", args=(topic.key,)))


def _show(found: list[Topic], lead: str = "") -> Reply:
    return Reply(lead + found[0].text, in_rows([_button(topic) for topic in found[1 : 1 + _RELATED]]))


def _command(typed: str, own: list[Topic], commands: Commands) -> Reply | None:
    name = next((name for name in commands if fold(name) == "/" + fold(typed).lstrip("/")), None)
    if name is None:
        return None
    about = [topic for topic in own if f"`{name}`" in topic.use or f"`{name} " in topic.use]
    return Reply(commands[name], in_rows([_button(topic) for topic in about[:_RELATED]]))


def look_up(desk: Desk, typed: str, commands: Commands) -> Reply:
    own, others = _shelves(desk)
    command, word = _command(typed, own, commands), typed.strip().lstrip("/")
    if command and typed.lstrip().startswith("/"):
        return command
    if found := handbook.exactly(word, own):
        return _show(found)
    if command:
        return command
    if found := handbook.exactly(word, others):
        return _show(found[:1], small(f"This campaign plays {plain(desk.game.title)}, which has no such rule.") + "\n")
    if fold(word) and (found := handbook.loosely(word, own)):
        return _show(found)
    raise Refused(
        f"I have nothing on “{clipped(visible(typed), 48)}”. Try one word, such as attack, wounds or deadline, "
        "or pick from the list that appears as you type."
    )


async def choices(desk: Desk, typed: str, commands: Commands) -> list[str]:
    own, wanted = _shelves(desk)[0], fold(typed).lstrip("/")
    named = [name for name in commands if any(fold(word).startswith(wanted) for word in (name[1:], *name.split()[1:]))]
    if typed.lstrip().startswith("/"):
        return named[:MOST_CHOICES]
    return [*(topic.label for topic in handbook.loosely(typed, own)), *named][:MOST_CHOICES]


@on_tap("help", reads=True)
def read_topic(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    own = _shelves(desk)[0]
    if (topic := next((topic for topic in own if (topic.key,) == tap.args), None)) is None:
        raise Refused(STALE)
    return _show([topic, *(other for other in own if other is not topic and set(other.words) & set(topic.words))])
