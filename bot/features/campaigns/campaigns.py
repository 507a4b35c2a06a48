"""Campaigns: founding, GMs, channels, house rules, the calendar, and erasing."""

from collections.abc import Iterable, Mapping

from bot.referee.calendar import find_zone
from bot.referee.context import STALE, Desk
from bot.referee.documents import Campaign, Staff, decode, encode
from bot.store.queries import games
from bot.voice import table_events
from bot.voice.markup import bold, mention, plain, small, when
from bot.voice.messages import Button, Reply, Tap
from rules import names
from rules.games import DEFAULT
from rules.options import Value
from rules.refusal import Refused

MOST_GMS = 10


async def found(desk: Desk, name: str, ruleset: str = DEFAULT) -> None:
    call = desk.call
    campaign, staff = Campaign(name=name, ruleset=ruleset), Staff(gms=[desk.user])
    desk.campaign_id, desk.cast_rows, desk.can_be_undone = desk.new_id(), {}, False
    await games.add_campaign(desk.connection, desk.campaign_id, call.guild, encode(campaign), encode(staff))
    await games.link(desk.connection, desk.campaign_id, call.home)
    desk.lay_out(campaign, staff)


async def on_server(desk: Desk) -> dict[str, tuple[Campaign, Staff]]:
    rows = await games.campaigns_on(desk.connection, desk.call.guild)
    return {row.campaign: (decode(row.body, Campaign), decode(row.staff, Staff)) for row in rows}


async def run_by_caller(desk: Desk) -> dict[str, str]:
    """The names of her campaigns on this server, by id. A manager reaches all, even one whose channel is gone."""
    found = (await on_server(desk)).items()
    return {
        key: campaign.name for key, (campaign, staff) in found if desk.user in staff.gms or desk.call.manages_server
    }


async def unused_name(desk: Desk, wanted: str) -> str:
    taken = {names.fold(campaign.name) for campaign, _ in (await on_server(desk)).values()}
    return next(n for n in (wanted, *(f"{wanted} {i + 2}" for i in range(len(taken)))) if names.fold(n) not in taken)


async def _free_name(desk: Desk, typed: str) -> str:
    name = names.clean_name(typed)
    if await unused_name(desk, name) != name:
        raise Refused(f"This server already has a campaign called {name}. Choose another name.")
    return name


def _require_no_campaign(desk: Desk) -> None:
    if desk.has_campaign:
        raise Refused(
            f"This channel already belongs to {desk.campaign.name}. Use another channel for another campaign."
        )


async def create(desk: Desk, typed: str, ruleset: str) -> Reply:
    _require_no_campaign(desk)
    await found(desk, name := await _free_name(desk, typed), ruleset)
    desk.scene.tell(table_events.Founded(name, desk.game.title, desk.user))
    return Reply(f"You are the GM of {bold(name)}. Players use {desk.game.create_command}; you open with /fight start.")


async def rename(desk: Desk, typed: str) -> Reply:
    desk.require_gm()
    desk.campaign.name = await _free_name(desk, typed)
    return _announce(desk, f"This campaign is now called {desk.campaign.name}.")


def _announce(desk: Desk, text: str, about: int | None = None) -> Reply:
    desk.scene.tell(table_events.Announced(text, about))
    return Reply("Done, and announced.")


def add_gm(desk: Desk, member: int) -> Reply:
    desk.require_gm(or_manager=True)
    if member in desk.staff.gms:
        raise Refused("That member is a GM already. /campaign show lists them.")
    if len(desk.staff.gms) >= MOST_GMS:
        raise Refused(f"A campaign has {MOST_GMS} GMs at most. Use /campaign remove-gm first.")
    desk.staff.gms.append(member)
    return _announce(desk, f"has joined the staff, and is now a GM of {desk.campaign.name}.", member)


def remove_gm(desk: Desk, member: int) -> Reply:
    desk.require_gm(or_manager=True)
    if member not in desk.staff.gms:
        raise Refused("That member is not a GM here. /campaign show lists them.")
    if len(desk.staff.gms) == 1:
        raise Refused("A campaign needs a GM. Add another first, with /campaign add-gm.")
    desk.staff.gms.remove(member)
    return _announce(desk, f"has left the staff, and is no longer a GM of {desk.campaign.name}.", member)


async def link(desk: Desk, typed: str) -> Reply:
    _require_no_campaign(desk)
    own = await run_by_caller(desk)
    campaign = names.pick(typed, list(own), own.__getitem__, "campaign of yours")
    await games.lock_campaign(desk.connection, campaign)
    await games.link(desk.connection, campaign, desk.call.home)
    await desk.load()
    return _announce(desk, f"This channel and its threads are now part of {desk.campaign.name}.")


async def unlink(desk: Desk) -> Reply:
    desk.require_gm(or_manager=True)
    if len(await games.channels_of(desk.connection, desk.campaign_id)) == 1:
        raise Refused("This is the campaign's only channel. Link another first, or use /campaign delete.")
    for row in await games.live_fights(desk.connection, desk.call.guild):
        if row.home_id == desk.call.home:
            raise Refused("A fight is going on here. End it first, with /fight end.", channel=row.channel_id)
    await games.unlink(desk.connection, desk.call.home)
    return _announce(desk, f"This channel is no longer part of {desk.campaign.name}.")


def _spelled(value: Value) -> str:
    return str(value).lower()


def house_rule(desk: Desk, typed: str | None, value: str | None) -> Reply:
    rules, chosen = desk.game.house_rules, desk.campaign.house_rules
    if typed is None and value is not None:
        raise Refused("Say which rule to change, in the rule option.")
    wanted = [rules[names.pick_word(typed, rules, "house rule")]] if typed else list(rules.values())
    if value is None:
        lines = [
            f"{bold(rule.name)}: {_spelled(chosen.get(rule.name, rule.default))}\n"
            + small(f"{plain(rule.about)} · {rule.accepts} · by default {_spelled(rule.default)}")
            for rule in wanted
        ]
        return Reply("\n".join(lines))
    desk.require_gm()
    rule = wanted[0]
    chosen[rule.name] = rule.default if names.fold(value) == "default" else rule.read(value)
    kept = "A fight that has begun keeps the rules that it began with."
    return _announce(desk, f"A new house rule: {rule.name} is {_spelled(chosen[rule.name])}. {kept}")


def _calendar_in_words(campaign: Campaign) -> str:
    count = "do not count" if campaign.calendar.skip_weekends else "count"
    return f"Weekends {count} towards deadlines ({campaign.calendar.zone} time)."


def set_calendar(desk: Desk, skip: bool, zone: str | None) -> Reply:
    desk.require_gm()
    calendar = desk.campaign.calendar
    calendar.skip_weekends, calendar.zone = skip, find_zone(zone) if zone else calendar.zone
    return _announce(desk, f"{_calendar_in_words(desk.campaign)} Deadlines that are already set stand.")


async def show(desk: Desk) -> Reply:
    campaign, staff = desk.campaign, desk.staff
    channels = await games.channels_of(desk.connection, desk.campaign_id)
    away = [
        mention(player) + (f" until {when(until)}" if (until := staff.presence[player].until) else "")
        for player in sorted(desk.scene.absent)
    ]
    lines = [
        f"### {plain(campaign.name)}",
        f"**Game:** {plain(desk.game.title)}",
        f"**GMs:** {', '.join(map(mention, staff.gms))}",
        f"**Channels:** {', '.join(f'<#{channel}>' for channel in channels)}",
        f"**Away:** {', '.join(away) or 'nobody'}",
        plain(_calendar_in_words(campaign)),
        small("/character list names the cast, and /campaign house-rule lists the rules."),
    ]
    return Reply("\n".join(lines))


def ask_to_delete(desk: Desk) -> Reply:
    desk.require_gm(or_manager=True)
    asked = Tap("erase", args=(desk.campaign_id,))
    return Reply(
        f"Erase {bold(desk.campaign.name)}, with every character, fight and record? This cannot be undone. "
        "/campaign export gives you a copy first.",
        [[Button("Erase it", asked, "danger"), Button("Keep it", Tap("dismiss"))]],
    )


async def delete(desk: Desk, campaign: str) -> Reply:
    desk.require_gm(or_manager=True)
    if campaign != desk.campaign_id:
        raise Refused(STALE)
    reply = Reply(f"{bold(desk.campaign.name)} is erased. The posts in the channel are yours to keep or delete.")
    await games.erase_campaign(desk.connection, campaign)
    desk.close_campaign()
    return reply


async def names_run_by_caller(desk: Desk, filled: Mapping[str, str]) -> Iterable[str]:
    return (await run_by_caller(desk)).values()


def house_rule_values(desk: Desk, filled: Mapping[str, str]) -> list[str]:
    if (rule := desk.game.house_rules.get(filled.get("rule", ""))) is None:
        return []
    if isinstance(rule.default, bool):
        return ["true", "false", "default"]
    return [*(rule.words or map(str, range(rule.low, rule.high + 1))), "default"]
