"""Finds the stories in an attack, in any game. They are listed with the best first."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.voice.story import past
from bot.voice.story.watch import Story, Watch
from rules.state import Combatant

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Spending this much WP on one roll is worth a remark.
_LAVISH = 2
_LONG_FIGHT = 7


@dataclass(frozen=True)
class Blow:
    """An attack, as anyone could see it."""

    attacker: str
    target: str
    harms: bool
    # How hurt it leaves the target, as the board counts it.
    hurt: int = 0
    fells: bool = False
    # It takes the target out of the fight in some other way.
    removes: bool = False
    # WP that a player spent on the attack, and on the defence.
    spent: int = 0
    guarded: int = 0
    long_odds: bool = False


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def _count(number: int) -> dict[str, str]:
    return {"count": in_words(number), "Count": in_words(number).capitalize()}


def notice(watch: Watch, blow: Blow) -> list[Story]:
    """Remember the blow, and return the stories that it makes."""
    attacker, target = watch.find(blow.attacker), watch.find(blow.target)
    if not (attacker and target):
        return []
    watch.memory.attacks += 1
    stories: list[Story] = []
    if attacker.side == target.side:
        if blow.harms:
            watch.part_of(attacker).blunder = target.id
            stories = [Story("friend_hit", times=3)] if attacker is not target else []
    elif not watch.part_of(target).down:
        found = _in_a_hit if blow.harms else _in_a_miss
        stories = list(found(watch, blow, attacker, target))
        _remember(watch, blow, attacker, target)
    if blow.harms:
        watch.harmed(blow.target, blow.hurt, down=blow.fells, gone=blow.removes)
    return stories


def _remember(watch: Watch, blow: Blow, attacker: Combatant, target: Combatant) -> None:
    doer, sufferer, now = watch.part_of(attacker), watch.part_of(target), watch.memory.round
    step = 1 if blow.harms else -1
    if doer.run * step <= 0:
        doer.run, doer.run_round = 0, now
    doer.run, doer.attacks = doer.run + step, doer.attacks + 1
    if not blow.harms:
        doer.wasted_willpower += blow.spent
        sufferer.survived_round = sufferer.survived_round if sufferer.survived else now
        sufferer.survived += 1
        return
    doer.hits += 1
    sufferer.hit_by, sufferer.hit_round = attacker.id, now
    if sufferer.hurt < 2 <= blow.hurt:
        sufferer.hurt_round = now
    if blow.fells:
        doer.felled, doer.victim, doer.victim_round = doer.felled + 1, target.id, now
        sufferer.felled_by, sufferer.fell_round, sufferer.raised = attacker.id, now, False
        ours, theirs = _standing(watch, without=target)
        if watch.role(target.name) != "enemy" and (theirs - ours >= 2 or ours == 1 < theirs):
            watch.memory.low_round = watch.memory.low_round or now


def _standing(watch: Watch, without: Combatant) -> tuple[int, int]:
    """How many are up on the players' side, and against it."""
    up = [c.side in watch.player_sides for c in watch.present if c is not without and watch.is_up(c)]
    return sum(up), len(up) - sum(up)


def _in_a_fall(watch: Watch, attacker: Combatant, target: Combatant) -> Iterator[Story]:
    doer, sufferer = watch.part_of(attacker), watch.part_of(target)
    side = [c for c in watch.present if c.side == target.side and c is not target]
    left = [c for c in side if watch.is_up(c)]
    ours, theirs = _standing(watch, without=target)
    if len(side) > 1 and len(left) == 1 and not left[0].sheet.is_npc:
        yield Story("last_standing", {"last": left[0].name})
    if watch.memory.low_round and watch.role(target.name) == "enemy" and ours >= theirs > 0:
        yield Story("comeback", recalls=watch.memory.low_round)
    if sufferer.raised:
        yield Story("down_again", recalls=sufferer.fell_round)
    if doer.victim and doer.victim != target.id:
        names = {"victim": watch.name_of(doer.victim), **_count(doer.felled + 1)}
        yield Story("tally", names, doer.victim_round, times=3)
    friend = next((c for c in watch.present if c.id == sufferer.victim and c.side == attacker.side), None)
    if friend and friend is not attacker:
        yield Story("avenged", {"victim": friend.name}, sufferer.victim_round)


def _in_a_hit(watch: Watch, blow: Blow, attacker: Combatant, target: Combatant) -> Iterator[Story]:
    doer, sufferer, memory = watch.part_of(attacker), watch.part_of(target), watch.memory
    if blow.fells:
        yield from _in_a_fall(watch, attacker, target)
    yield from past.old_scores(watch, attacker, target)
    if doer.raised:
        yield Story("back_for_more", recalls=doer.fell_round)
    if doer.run <= -2:
        yield Story("drought_ends", _count(-doer.run), doer.run_round, times=2)
    if doer.hit_by == target.id:
        yield Story("revenge", recalls=doer.hit_round)
    if blow.spent >= _LAVISH and blow.hurt >= 2:
        yield Story("well_spent", _count(blow.spent))
    if blow.long_odds:
        yield Story("upset")
    if doer.hurt >= 2 and doer.hurt_round:
        yield Story("walking_wounded", recalls=doer.hurt_round)
    if sufferer.survived >= 3:
        yield Story("luck_runs_out", _count(sufferer.survived), sufferer.survived_round)
    if doer.run >= 2:
        yield Story("on_form", _count(doer.run + 1), doer.run_round)
    if sufferer.hit_by == attacker.id:
        yield Story("second_helping", recalls=sufferer.hit_round)
    elif blow.fells and any(c.id == sufferer.hit_by and c.side == attacker.side for c in watch.present):
        yield Story("teamwork", {"helper": watch.name_of(sufferer.hit_by)}, sufferer.hit_round)
    if not memory.harm_round:
        yield Story("first_blood")
    if blow.fells and not (sufferer.hurt or sufferer.taken):
        yield Story("one_blow")


def _in_a_miss(watch: Watch, blow: Blow, attacker: Combatant, target: Combatant) -> Iterator[Story]:
    doer, sufferer = watch.part_of(attacker), watch.part_of(target)
    if blow.spent >= _LAVISH:
        yield Story("wasted", _count(blow.spent), times=2)
    if doer.run <= -2:
        yield Story("drought", _count(1 - doer.run), doer.run_round)
    if blow.guarded >= _LAVISH:
        yield Story("well_guarded", _count(blow.guarded))
    if sufferer.survived >= 3:
        yield Story("charmed_life", _count(sufferer.survived + 1), sufferer.survived_round)
    if doer.run >= 1 and doer.victim and doer.victim_round >= doer.run_round:
        yield Story("off_form", {"victim": watch.name_of(doer.victim)}, doer.victim_round)
    if doer.hit_by == target.id:
        yield Story("revenge_fails", recalls=doer.hit_round)


def is_news(story: Story) -> bool:
    """Whether a miss with this story gets a line of its own, apart from the other misses."""
    return story.deck in ("wasted", "drought")


def in_a_round(watch: Watch) -> list[Story]:
    """The stories in a round that has just closed."""
    memory, stories = watch.memory, []
    quiet = memory.round - memory.harm_round
    if quiet >= 2 and memory.attacks:
        stories.append(Story("lull", _count(quiet), memory.harm_round + 1))
    if quiet and memory.attacks >= 2 and memory.stunt_round < memory.round:
        stories.append(Story("quiet_round", times=2))
    if memory.round >= _LONG_FIGHT:
        stories.append(Story("long_fight", _count(memory.round)))
    return stories
