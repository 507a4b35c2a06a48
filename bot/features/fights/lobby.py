"""The lobby's buttons: a first fight with no manual."""

from dataclasses import replace

from bot.features.characters import characters
from bot.features.fights import fights
from bot.interactions.routes import Answers, Routes
from bot.referee.context import STALE, Desk
from bot.referee.dice import Cup, Luck
from bot.referee.documents import digest
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Box, Button, Form, Reply, Tap, in_rows
from rules import limits, names, roster, rounds
from rules.options import Options, Value
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.state import Sheet

routes = Routes()


def _require_fight(desk: Desk, tap: Tap) -> None:
    """These buttons last as long as the fight does, for latecomers."""
    if desk.latest.id != tap.fight or not desk.scene.has_live_fight:
        raise Refused("That fight is over. A GM opens another with /fight start.")


def _named(choices: list[str], mark: str) -> str:
    """A name may be too long for a button's id, so the id holds its digest."""
    if (name := next((name for name in choices if digest(name) == mark), None)) is None:
        raise Refused(STALE)
    return name


@routes.on("join")
def join(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    scene = desk.scene
    own = [sheet for sheet in scene.everyone() if sheet.player == desk.user]
    free = [sheet for sheet in own if not scene.place_of(sheet) and sheet.id not in scene.busy]
    if not own:
        return offer_characters(desk, tap, answers)
    if tap.args:
        return fights.enter(desk, desk.sheet(tap.args[0]))
    if len(free) > 1 or (free and len(own) > 1 and any(scene.place_of(sheet) for sheet in own)):
        return Reply(
            "Who is joining?", in_rows([Button(sheet.name, tap.then("join", sheet.id)) for sheet in free[:25]])
        )
    return fights.enter(desk, (free or own)[0])


def _listing(desk: Desk, models: dict[str, Sheet]) -> list[str]:
    return [f"{bold(name)}\n{small(plain(characters.summary(desk, sheet)))}" for name, sheet in models.items()]


@routes.on("make", reads=True)
def offer_characters(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    taken = {names.fold(sheet.name) for sheet in desk.scene.everyone()}
    ready = desk.game.ready_characters
    models = {name: desk.game.make("", name, desk.user, ready[name]) for name in ready if names.fold(name) not in taken}
    buttons = [Button(name, tap.then("ready", digest(name))) for name in models]
    hint = small(f"{desk.game.create_command} has every option, and /character edit changes a name or a sheet later.")
    lines = ["Take one of mine, or make your own. Either way you join the fight.", *_listing(desk, models), hint]
    return Reply("\n".join(lines), [*in_rows(buttons), [Button("Make my own", tap.then("form", "made"), "primary")]])


@routes.on("ready")
def take_ready_made(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    name = _named(list(desk.game.ready_characters), tap.args[0])
    return fights.enter(desk, characters.enrol(desk, name, desk.game.ready_characters[name]))


@routes.on("form", reads=True)
def open_form(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    boxes = [Box(option, label, example) for option, (label, example) in desk.game.form.items()]
    title = "A new character" if tap.args[0] == "made" else "A new enemy"
    return Reply(
        form=Form(title, tap.then(tap.args[0]), [Box("name", "Name", required=True, most=limits.NAME), *boxes])
    )


def _filled(answers: Answers) -> Options:
    options: dict[str, Value] = {}
    for option, typed in answers.items():
        if option != "name" and (typed := typed.strip()):
            options[option] = int(typed) if typed.isdecimal() else typed
    return options


@routes.on("made")
def made(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    return fights.enter(desk, characters.enrol(desk, answers.get("name", ""), _filled(answers)))


def _ready_enemies(desk: Desk) -> dict[str, Sheet]:
    return {name: desk.game.make("", name, None, options) for name, options in desk.game.ready_enemies.items()}


@routes.on("enemy", reads=True)
def offer_enemies(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    desk.require_gm()
    models, fight = _ready_enemies(desk), desk.scene.live
    # The moment and the count make each press a new one, and a double click not.
    tap, count = desk.latest.at, len(fight.combatants)
    buttons = [Button(name, tap.then("foe", digest(name), count)) for name in [*models, *desk.campaign.templates][:20]]
    more = [Button("Make my own", tap.then("form", "foemade")), Button("Begin", tap.then("begin"), "primary")]
    more.insert(1, Button("Is it fair?", tap.then("fair")))
    npcs = [c.name for c in fight.present if c.sheet.is_npc]
    lines = [
        "Each press adds one. One for each player makes a fair first fight.",
        *_listing(desk, models),
        f"**Here so far:** {plain(names.listed(npcs)) or 'none'}.",
        small(f"{desk.game.npc_command} has every option."),
    ]
    buttons = list({button.tap: button for button in buttons}.values())
    return Reply("\n".join(lines), [*in_rows(buttons), more[:1] if fight.under_way else more])


@routes.on("foe")
def add_ready_made(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    desk.require_gm()
    models = _ready_enemies(desk)
    name = _named([*desk.campaign.templates, *models], tap.args[0])
    if name in desk.campaign.templates:
        fights.use_template(desk, name, 1, None, None)
    else:
        roster.add_npcs(desk.scene, models[name], renumber=True)
    desk.label = f"the adding of {name}"
    return offer_enemies(desk, tap, answers)


@routes.on("foemade")
def add_made(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    desk.label = "the adding of an enemy"
    fights.add_npcs(desk, answers.get("name", ""), _filled(answers), 1, None, None)
    return offer_enemies(desk, tap, answers)


@routes.on("begin", reads=True)
def ask_who_started(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    desk.require_gm()
    scene = desk.scene
    players = [c for c in scene.live.present if not c.sheet.is_npc and scene.is_up(c)]
    buttons = [Button(f"{c.name} started it", tap.then("started", c.id)) for c in players[:20]]
    enemy = [Button("The enemy started it", tap.then("started"), "primary")]
    enemy += [Button("The enemy got the jump", tap.then("started", "", "jump"))] * desk.game.has_jump
    # Nothing is filed here, so a trial beginning finds any refusal before the question is put.
    rounds.begin(replace(scene, dice=Cup(Luck(0))), Opening())
    hint = small("/fight begin can also surprise someone, or set the order.")
    return Reply(f"Who started it?\n{hint}", [[*enemy, Button("Is it fair?", tap.then("fair"))], *in_rows(buttons)])


@routes.on("started")
def started(desk: Desk, tap: Tap, answers: Answers) -> Reply:
    _require_fight(desk, tap)
    starter = desk.scene.live.get(tap.args[0]) if tap.args else None
    desk.label = "the beginning of the fight"
    return fights.begin(desk, starter.name if starter else None, "jump" in tap.args, None, None)
