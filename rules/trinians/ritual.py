"""Raising Magical Energy (T28)."""

from rules import events as shared
from rules.names import listed
from rules.refusal import Refused
from rules.scene import Scene
from rules.trinians import events, kit, pools
from rules.trinians.state import MOST_ENERGY, Girl, girls


def _check_free(scene: Scene, girl: Girl) -> None:
    if scene.is_fighting(girl):
        raise Refused(f"{girl.name} is in a fight, which is no place for a ritual. Wait until it is over.")
    if girl.helpless:
        raise Refused(f"{girl.name} is down. /character show says what is needed.")


def _witches_of(recipient: Girl) -> dict[str, int]:
    if recipient.ritual is None:
        raise Refused(f"No ritual has been started for {recipient.name}. The recipient uses /ritual start.")
    return recipient.ritual


def start(scene: Scene, recipient: Girl) -> None:
    _check_free(scene, recipient)
    if recipient.ritual is not None:
        raise Refused(f"A ritual for {recipient.name} is already under way. Witches join, then /ritual finish.")
    if recipient.willpower < 2:
        raise Refused(f"A ritual costs 1 WP, and {recipient.name} cannot spend the last. Rest first.")
    recipient.willpower -= 1
    recipient.ritual = {}
    scene.tell(events.RitualStarted(recipient.name, int(scene.house("ritual-witches"))))


def only_recipient(scene: Scene) -> Girl:
    recipients = [girl for girl in girls(scene) if girl.ritual is not None]
    if not recipients:
        raise Refused("No ritual is under way. The recipient uses /ritual start.")
    if len(recipients) > 1:
        raise Refused(f"Say whose ritual, in the recipient option: {listed((g.name for g in recipients), 'or')}.")
    return recipients[0]


def join(scene: Scene, witch: Girl, recipient: Girl, willpower: int = 0) -> None:
    witches = _witches_of(recipient)
    _check_free(scene, witch)
    _check_free(scene, recipient)
    if witch is recipient:
        raise Refused("The recipient does not join. Wait for the witches, then /ritual finish.")
    if witch.skill(kit.RELIGION) < 1:
        raise Refused(f"A witch needs Religious Studies 1 or more, which {witch.name} lacks. Ask someone else.")
    if witch.id in witches:
        raise Refused(f"{witch.name} has already joined. {recipient.name} ends it with /ritual finish.")
    pools.check_willpower(witch, willpower)
    witches[witch.id] = willpower
    scene.tell(events.RitualJoined(witch.name, recipient.name))


def finish(scene: Scene, recipient: Girl) -> None:
    joined = _witches_of(recipient)
    _check_free(scene, recipient)
    free = {girl.id: girl for girl in girls(scene) if not (girl.helpless or scene.is_fighting(girl))}
    witches = [(free[key], spent) for key, spent in joined.items() if key in free and free[key].skill(kit.RELIGION)]
    if len(witches) < (needed := int(scene.house("ritual-witches"))):
        raise Refused(f"The ritual needs {needed} witches and has {len(witches)}. Wait for more, or /ritual cancel.")
    tests = [(witch.name, pools.roll(scene, witch, kit.RELIGION, willpower=willpower)) for witch, willpower in witches]
    raised = sum(test.successes for _, test in tests)
    recipient.energy, recipient.ritual = min(MOST_ENERGY, recipient.energy + raised), None
    scene.tell(events.RitualFinished(recipient.name, tests, raised))


def cancel(scene: Scene, recipient: Girl) -> None:
    _witches_of(recipient)
    recipient.ritual = None
    scene.tell(shared.Amended(recipient.name, ["the ritual is called off, and its 1 WP stays spent"]))
