"""The lobby's buttons: joining, making a character, adding enemies and beginning."""

from dataclasses import replace

from bot.features.characters import characters
from bot.features.fights import fights
from bot.interactions.routes import Answers, Routes
from bot.referee import naming
from bot.referee.authority import STALE, require_gm
from bot.referee.context import CommandContext
from bot.referee.dice import CommandDice, RandomSource
from bot.referee.documents import digest
from bot.voice.markup import bold, plain, small
from bot.voice.messages import Button, ComponentId, Form, FormField, Reply, in_rows
from rules import limits, names, roster, rounds
from rules.options import Options, Value
from rules.refusal import Refused
from rules.ruleset import Opening
from rules.state import Sheet

routes = Routes()


def _require_fight(ctx: CommandContext, pressed: ComponentId) -> None:
    """Refuse a button of a fight that is over. Until then they work, for latecomers."""
    if ctx.latest.id != pressed.fight or not ctx.scene.has_live_fight:
        raise Refused("That fight is over. A GM opens another with /fight start.")


def _named(choices: list[str], mark: str) -> str:
    """The choice that has this digest. A name may be too long for a button's id."""
    if (name := next((name for name in choices if digest(name) == mark), None)) is None:
        raise Refused(STALE)
    return name


@routes.on("join")
def join(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    scene = ctx.scene
    own = [sheet for sheet in scene.everyone() if sheet.player == ctx.user]
    free = [sheet for sheet in own if not scene.place_of(sheet) and sheet.id not in scene.busy]
    if not own:
        return offer_characters(ctx, pressed, answers)
    if pressed.args:
        return fights.enter(ctx, naming.sheet_by_id(ctx, pressed.args[0]))
    if len(free) > 1 or (free and len(own) > 1 and any(scene.place_of(sheet) for sheet in own)):
        return Reply(
            "Who is joining?", in_rows([Button(sheet.name, pressed.then("join", sheet.id)) for sheet in free[:25]])
        )
    return fights.enter(ctx, (free or own)[0])


def _listing(ctx: CommandContext, models: dict[str, Sheet]) -> list[str]:
    return [f"{bold(name)}\n{small(plain(characters.summary(ctx, sheet)))}" for name, sheet in models.items()]


@routes.on("make", reads=True)
def offer_characters(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    taken = {names.fold(sheet.name) for sheet in ctx.scene.everyone()}
    ready = ctx.game.ready_characters
    models = {name: ctx.game.make("", name, ctx.user, ready[name]) for name in ready if names.fold(name) not in taken}
    buttons = [Button(name, pressed.then("ready", digest(name))) for name in models]
    hint = small(f"{ctx.game.create_command} has every option, and /character edit changes a name or a sheet later.")
    lines = ["Take one of mine, or make your own. Either way you join the fight.", *_listing(ctx, models), hint]
    return Reply(
        "\n".join(lines), [*in_rows(buttons), [Button("Make my own", pressed.then("form", "made"), "primary")]]
    )


@routes.on("ready")
def take_ready_made(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    name = _named(list(ctx.game.ready_characters), pressed.args[0])
    return fights.enter(ctx, characters.enrol(ctx, name, ctx.game.ready_characters[name]))


@routes.on("form", reads=True)
def open_form(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    fields = [FormField(option, label, example) for option, (label, example) in ctx.game.form.items()]
    title = "A new character" if pressed.args[0] == "made" else "A new enemy"
    return Reply(
        form=Form(
            title, pressed.then(pressed.args[0]), [FormField("name", "Name", required=True, most=limits.NAME), *fields]
        )
    )


def _filled(answers: Answers) -> Options:
    options: dict[str, Value] = {}
    for option, typed in answers.items():
        if option != "name" and (typed := typed.strip()):
            options[option] = int(typed) if typed.isdecimal() else typed
    return options


@routes.on("made")
def made(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    return fights.enter(ctx, characters.enrol(ctx, answers.get("name", ""), _filled(answers)))


def _ready_enemies(ctx: CommandContext) -> dict[str, Sheet]:
    return {name: ctx.game.make("", name, None, options) for name, options in ctx.game.ready_enemies.items()}


@routes.on("enemy", reads=True)
def offer_enemies(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    require_gm(ctx)
    models, fight = _ready_enemies(ctx), ctx.scene.live
    # The moment and the count make each press a new one, and a double click not.
    pressed, count = ctx.latest.at, len(fight.combatants)
    buttons = [
        Button(name, pressed.then("foe", digest(name), count)) for name in [*models, *ctx.campaign.templates][:20]
    ]
    more = [Button("Make my own", pressed.then("form", "foemade")), Button("Begin", pressed.then("begin"), "primary")]
    more.insert(1, Button("Is it fair?", pressed.then("fair")))
    npcs = [c.name for c in fight.present if c.sheet.is_npc]
    lines = [
        "Each press adds one. One for each player makes a fair first fight.",
        *_listing(ctx, models),
        f"**Here so far:** {plain(names.listed(npcs)) or 'none'}.",
        small(f"{ctx.game.npc_command} has every option."),
    ]
    buttons = list({button.id: button for button in buttons}.values())
    return Reply("\n".join(lines), [*in_rows(buttons), more[:1] if fight.under_way else more])


@routes.on("foe")
def add_ready_made(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    require_gm(ctx)
    models = _ready_enemies(ctx)
    name = _named([*ctx.campaign.templates, *models], pressed.args[0])
    if name in ctx.campaign.templates:
        fights.use_template(ctx, name, 1, None, None)
    else:
        roster.add_npcs(ctx.scene, models[name], renumber=True)
    ctx.label = f"the adding of {name}"
    return offer_enemies(ctx, pressed, answers)


@routes.on("foemade")
def add_made(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    ctx.label = "the adding of an enemy"
    fights.add_npcs(ctx, answers.get("name", ""), _filled(answers), 1, None, None)
    return offer_enemies(ctx, pressed, answers)


@routes.on("begin", reads=True)
def ask_who_started(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    require_gm(ctx)
    scene = ctx.scene
    players = [c for c in scene.live.present if not c.sheet.is_npc and scene.is_up(c)]
    buttons = [Button(f"{c.name} started it", pressed.then("started", c.id)) for c in players[:20]]
    enemy = [Button("The enemy started it", pressed.then("started"), "primary")]
    if ctx.game.has_jump:
        enemy.append(Button("The enemy got the jump", pressed.then("started", "", "jump")))
    # Nothing is filed here, so a trial beginning finds any refusal before the question is put.
    rounds.begin(replace(scene, dice=CommandDice(RandomSource(0))), Opening())
    hint = small("/fight begin can also surprise someone, or set the order.")
    return Reply(f"Who started it?\n{hint}", [[*enemy, Button("Is it fair?", pressed.then("fair"))], *in_rows(buttons)])


@routes.on("started")
def started(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    _require_fight(ctx, pressed)
    starter = ctx.scene.live.get(pressed.args[0]) if pressed.args else None
    ctx.label = "the beginning of the fight"
    return fights.begin(ctx, starter.name if starter else None, "jump" in pressed.args, None, None)
