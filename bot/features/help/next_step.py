"""/help with no topic: what to do next, for whoever asks and wherever she is."""

from bot.features.help import lookup
from bot.referee.context import Desk
from bot.voice import prompts
from bot.voice.markup import bold, mention, names, plain, small, when
from bot.voice.messages import Button, Reply, in_rows
from bot.voice.prompts import Wanted
from rules import downtime, orders
from rules.games import DEFAULT, GAMES
from rules.names import listed
from rules.state import Combatant, Sheet

_MORE = small("`/help topic:` looks up any rule or command.")


def advise(desk: Desk) -> Reply:
    reply = _advice(desk)
    reply.text += f"\n{_MORE}"
    reply.rows = [row for row in reply.rows if row][:5]
    return reply


def _advice(desk: Desk) -> Reply:
    if not desk.has_campaign:
        return _nowhere(desk)
    if desk.user in desk.scene.absent:
        return _away(desk)
    own = [sheet for sheet in desk.scene.everyone() if sheet.player == desk.user]
    if not desk.scene.has_live_fight:
        return _between_fights(desk, own)
    fight = desk.scene.live
    if fight.paused:
        return _paused(desk)
    # A GM's question holds up everyone, so it comes before her own character's order.
    asked = [one for one in desk.latest.wanted(desk.staff) if desk.user in one.users]
    if asked:
        return _asked(desk, min(asked, key=lambda one: (one.ask.kind == "order", not one.ask.gm)), len(asked) - 1)
    mine = [c for c in fight.present if c.sheet.player == desk.user]
    if desk.is_gm and not (mine and fight.under_way):
        return _running(desk) if fight.under_way else _setting_up(desk)
    if not mine:
        return _outside(desk, own)
    if not fight.under_way:
        return _in_the_lobby(desk, mine)
    up = [c for c in mine if desk.scene.is_up(c)]
    return _waiting(desk, up) if up else _out_of_it(desk, mine[0])


def _gms(desk: Desk) -> str:
    return listed(map(mention, desk.staff.gms), "or", most=5)


def _lobby_buttons(desk: Desk, *actions: str) -> list[Button]:
    return [button for button in prompts.lobby_row(desk.latest.at) if button.tap.action in actions]


def _awaited(desk: Desk) -> str:
    wanted = desk.latest.wanted(desk.staff)
    if any(one.ask.kind == "carry_on" for one in wanted):
        return "Nobody needs asking this round, so anyone may press **Carry on**."
    who = dict.fromkeys("the GM" if one.ask.gm else plain(one.name) for one in wanted)
    due = min((one.due for one in wanted if one.due), default=None)
    return f"I am waiting for {listed(who, most=6)}{f', until {when(due)}' if due else ''}." if who else ""


def _carry_on(desk: Desk) -> list[Button]:
    gates = [ask for ask in desk.scene.live.asks if ask.kind == "carry_on"]
    return [button for ask in gates for button in prompts.choice_buttons(ask, desk.latest.at)]


def _nowhere(desk: Desk) -> Reply:
    others = [
        f"For {plain(g.title)}, first use `/campaign create ruleset:{k}`." for k, g in GAMES.items() if k != DEFAULT
    ]
    lines = [
        "**There is no campaign here yet.** I referee play-by-post fights.",
        f"To run one, use `/fight start`: you become the GM of a {plain(GAMES[DEFAULT].title)} campaign, "
        "and buttons do the rest.",
        *others,
        "Here to play? `/waiting` finds any fight that waits on you.",
    ]
    return Reply("\n".join(lines), [lookup.topic_buttons(desk, "start", "campaigns")])


def _away(desk: Desk) -> Reply:
    until = desk.staff.presence[desk.user].until or desk.now
    lines = [
        f"**You are away** until {when(until)}. Nobody waits for you, and I do not ping you.",
        "`/away for:back` ends that now. `/orders` says what is done for you meanwhile.",
    ]
    return Reply("\n".join(lines), [lookup.topic_buttons(desk, "standing-orders", "catching-up")])


def _between_fights(desk: Desk, own: list[Sheet]) -> Reply:
    scene, fought = desk.scene, bool(desk.scene.fight and desk.scene.fight.round)
    free = [sheet for sheet in scene.everyone() if not sheet.is_npc and sheet.id not in scene.busy]
    needs = downtime.needs(scene, free)
    lines = ["**The fight is over.**" if fought else "**There is no fight here just now.**"]
    lines += _elsewhere(desk, own)
    if needs:
        lines.append(
            f"Still hurt: {names((need.who for need in needs), most=6)}. `/character show` says what is needed."
        )
    if desk.is_gm:
        lines += ["`/gm pass-time` lets wounds heal."] * bool(needs)
        lines.append(
            "`/fight start` opens a fight" + (", and `/gm undo` can bring the last one back." if fought else ".")
        )
    elif any(sheet.id not in scene.busy for sheet in own):
        lines.append(f"{_gms(desk)} opens the next. Meanwhile you can `/heal`, `/roll` or look at `/character show`.")
    elif not own:
        lines.append(f"You have no character yet. Use `{desk.game.create_command}`, or `/character import`.")
    if not fought:
        return Reply("\n".join(lines), [lookup.topic_buttons(desk, "start", "characters")])
    lines.append("`/fight export` gives you the whole fight to keep.")
    medics = {name for need in needs for name in need.medics}
    row = prompts.aftermath_row(desk.latest.at, treatable=any(sheet.name in medics for sheet in own))
    mine = [button for button in row if desk.is_gm or button.tap.action == "tend"]
    return Reply("\n".join(lines), [mine, lookup.topic_buttons(desk, "healing")])


def _elsewhere(desk: Desk, own: list[Sheet]) -> list[str]:
    busy = desk.scene.busy
    return [f"{bold(sheet.name)} is fighting in <#{busy[sheet.id]}>." for sheet in own if sheet.id in busy][:5]


def _paused(desk: Desk) -> Reply:
    if not desk.is_gm:
        return Reply(f"**The fight is paused**, and so is its clock, until {_gms(desk)} resumes it.")
    lines = [
        "**The fight is paused**, and so is its clock.",
        "Put things right with `/gm set`, `/gm ruling` or `/gm undo`, then press **Resume**.",
    ]
    return Reply(
        "\n".join(lines), [*prompts.rows_for(desk.scene.live, desk.latest.at), lookup.topic_buttons(desk, "gm")]
    )


def _cautions(desk: Desk, mine: list[Combatant]) -> list[str]:
    return [plain(caution) for c in mine[:5] if (caution := desk.game.caution(desk.scene, c))]


def _asked(desk: Desk, one: Wanted, more: int) -> Reply:
    ask, at = one.ask, desk.latest.at
    by = f"Answer by {when(one.due)}, or I shall go on without you." if one.due else "There is no deadline."
    then = [f"There {'is 1 more' if more == 1 else f'are {more} more'} after this; see `/waiting`."] * bool(more)
    if ask.kind == "order":
        lines = [
            f"**It is your move**, for {bold(one.name)}.",
            "Press a button, or use `/attack` to add your own words. `/odds` gives your chances.",
            *_cautions(desk, [desk.scene.live[ask.who]]),
        ]
        return Reply(
            "\n".join([*lines, by, *then]), [prompts.order_row(at), lookup.topic_buttons(desk, "orders", "attack")]
        )
    rows = in_rows(prompts.ask_buttons(ask, at))
    if ask.gm:
        lines = [f"**A question waits for you, as GM:** {plain(ask.question)}."]
    elif ask.kind == "defend":
        lines = [f"**An attack is waiting** for {bold(one.name)}. Press a defence, or use `/defend` to add WP."]
        rows.append(lookup.topic_buttons(desk, "defend"))
    else:
        lines = [f"**It is your move**, for {bold(one.name)}: {plain(ask.question)}."]
    return Reply("\n".join([*lines, by, *then]), rows)


def _setting_up(desk: Desk) -> Reply:
    up = [c for c in desk.scene.live.present if desk.scene.is_up(c)]
    players = [c.name for c in up if not c.sheet.is_npc]
    joined = (
        f"Joined so far: {names(players, most=6)}." if players else "Nobody has joined yet: players press **Join**."
    )
    if players and len({c.side for c in up}) > 1:
        lines = ["**Ready when you are.** Press **Begin**.", joined, "`/fight fair` says who is likely to win."]
        return Reply("\n".join(lines), [_lobby_buttons(desk, "enemy", "begin")])
    if players or not up:
        lead = f"**There are no enemies yet.** Press **Add an enemy**, or use `{desk.game.npc_command}`."
    else:
        lead = "**The enemy is ready.** Begin once there is somebody to fight it."
    return Reply(f"{lead}\n{joined}", [_lobby_buttons(desk, "enemy"), lookup.topic_buttons(desk, "enemies")])


def _running(desk: Desk) -> Reply:
    lines = [
        f"**Nothing waits on you.** {_awaited(desk)}",
        "`/gm view` shows every sheet and order. `/gm skip` stops waiting, and `/gm undo` takes a step back.",
    ]
    return Reply("\n".join(lines), [_carry_on(desk), lookup.topic_buttons(desk, "gm", "deadlines")])


def _outside(desk: Desk, own: list[Sheet]) -> Reply:
    scene = desk.scene
    late = ["It has begun, so you would act from next round."] * scene.live.under_way
    if not own:
        lines = [
            "**You have no character yet.** Press **Make a character** to take one of mine or make your own.",
            *late,
        ]
        return Reply("\n".join(lines), [_lobby_buttons(desk, "make"), lookup.topic_buttons(desk, "start")])
    fit = [sheet.name for sheet in own if sheet.id not in scene.busy and not desk.game.is_down(sheet)]
    if fit:
        lines = [f"**You have not joined this fight.** Press **Join** to bring in {names(fit, 'or', 6)}.", *late]
        return Reply("\n".join(lines), [_lobby_buttons(desk, "join")])
    down = [f"{bold(s.name)} is down; `/character show` says what is needed." for s in own if s.id not in scene.busy]
    lines = ["**You have nobody free to join.**", *_elsewhere(desk, own), *down[:5], "You may make another."]
    return Reply("\n".join(lines), [_lobby_buttons(desk, "make")])


def _in_the_lobby(desk: Desk, mine: list[Combatant]) -> Reply:
    lines = [f"**You are in**, with {names(c.name for c in mine)}. I shall ping you when {_gms(desk)} begins."]
    if not desk.game.declares:
        lines.append("Whoever gives an order first, with `/attack` or the like, goes first.")
    return Reply("\n".join(lines), [lookup.topic_buttons(desk, "orders", "standing-orders")])


def _waiting(desk: Desk, up: list[Combatant]) -> Reply:
    given = [(c, c.order) for c in up if c.order]
    lines = [
        f"**Your order is in:** {plain(c.name)} will {plain(orders.in_words(desk.scene, o))}." for c, o in given[:5]
    ]
    can_order = any(not c.declared or c.acted for c in up)
    if not given:
        lines = ["**Nothing waits on you.**" + " You may give your next order early." * can_order]
    elif can_order:
        lines.append("It is still private, and another would replace it.")
    else:
        lines.append("It is declared, so it stands.")
    lines += _cautions(desk, up)
    rows = [_carry_on(desk), prompts.order_row(desk.latest.at) if can_order else []]
    return Reply("\n".join(filter(None, [*lines, _awaited(desk)])), rows)


def _out_of_it(desk: Desk, one: Combatant) -> Reply:
    if one.gone:
        lines = [f"**{plain(one.name)} has left the fight**, and has no more turns in it."]
    else:
        lines = [
            f"**{plain(one.name)} is down:** {plain(downtime.condition(desk.scene, one.sheet))}.",
            "You have no turn until that changes. `/character show` says what would help; friends use `/heal`.",
        ]
    lines.append("`/fight status` follows the rest, and `/fight join` can bring in another character of yours.")
    return Reply("\n".join(lines), [_carry_on(desk), [] if one.gone else lookup.topic_buttons(desk, "down", "healing")])
