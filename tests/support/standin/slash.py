"""Turns a typed line into a command's data, by the tree that the bot synced."""

from discord import AppCommandOptionType as Kind

from bot.offline.lines import Slash, read_line
from tests.support.standin import payloads


def command_data(line, world):
    """Raises ValueError for a line that Discord's own client would not send."""
    typed = read_line(f"someone: {line}")
    if not isinstance(typed, Slash):
        raise ValueError(f"{line!r} is not a slash command.")
    path, choices = [], world.commands
    for word in typed.command.split():
        path.append(_named(word, choices, "command"))
        choices = path[-1].get("options", [])
    if any(option["type"] in (Kind.subcommand.value, Kind.subcommand_group.value) for option in choices):
        raise ValueError(f"/{typed.command} needs a subcommand.")
    if missing := [
        option["name"] for option in choices if option.get("required") and option["name"] not in typed.options
    ]:
        raise ValueError(f"/{typed.command} needs {missing}.")
    resolved, options = {}, []
    for name, text in typed.options.items():
        option = _named(name, choices, "option")
        options.append({"name": name, "type": option["type"], "value": _value(option, text, world, resolved)})
    for node in reversed(path[1:]):
        options = [{"name": node["name"], "type": node["type"], "options": options}]
    return {"id": path[0]["id"], "name": path[0]["name"], "type": 1, "options": options, "resolved": resolved}


def _named(name, things, what):
    for thing in things:
        if thing["name"] == name:
            return thing
    raise ValueError(f"No {what} {name!r} was synced; there are {[thing['name'] for thing in things]}.")


def _value(option, text, world, resolved):
    if choices := option.get("choices"):
        for choice in choices:
            if text in (choice["name"], str(choice["value"])):
                return choice["value"]
        raise ValueError(f"{text!r} is not a choice of {option['name']}.")
    match Kind(option["type"]):
        case Kind.string:
            _within(option, len(text), "length")
            return text
        case Kind.integer:
            return _within(option, int(text), "value")
        case Kind.number:
            return _within(option, float(text), "value")
        case Kind.boolean if text.lower() in ("true", "false"):
            return text.lower() == "true"
        case Kind.user | Kind.mentionable:
            who = _one(text.lstrip("@"), world.users)
            resolved.setdefault("users", {})[str(who.id)] = payloads.user(who)
            resolved.setdefault("members", {})[str(who.id)] = payloads.member(who)
            return str(who.id)
        case Kind.channel:
            place = _one(text.lstrip("#"), world.channels)
            allowed = {"permissions": str(place.permissions.value)}
            resolved.setdefault("channels", {})[str(place.id)] = payloads.channel(place) | allowed
            return str(place.id)
    raise ValueError(f"The stand-in cannot give {text!r} as {option['name']}.")


def _within(option, amount, measure):
    least, most = option.get(f"min_{measure}"), option.get(f"max_{measure}")
    if (least is not None and amount < least) or (most is not None and amount > most):
        raise ValueError(f"The {measure} of {option['name']} must be from {least} to {most}.")
    return amount


def _one(text, things):
    found = [thing for thing in things.values() if text in (thing.name, str(thing.id))]
    if len(found) != 1:
        raise ValueError(f"{len(found)} users or channels are called {text!r}. Give an id.")
    return found[0]
