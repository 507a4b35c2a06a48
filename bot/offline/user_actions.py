"""What a person does in Discord's own app: commands, buttons, menus and forms, with the app's own checks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcord import (
    BackendError,
    ChannelHandle,
    InteractionResult,
    MemberActor,
    OptionError,
    SetupError,
    UserHandle,
    actors,
)
from simcord._modal import _submit_modal
from simcord.backend import models
from simcord.backend.command_access import command_access
from simcord.components import walk_components
from simcord.enums import SELECT_TYPES, ComponentType, OptionType
from simcord.interactions import command_leaves, parse_option_input
from simcord.results import ResponseMessage

from bot.offline.steps import Form, Message, Payload, ScriptError
from bot.offline.world import Place, World, label_of

TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_LISTS = (*SELECT_TYPES, ComponentType.CHECKBOX_GROUP)


class AppRefusal(Exception):
    """Discord's app would not send this, so the bot never hears of it."""

    def __init__(self, who: str, reason: str) -> None:
        super().__init__(reason)
        self.who = who


class UserActions:
    """What one person can do in one channel."""

    def __init__(self, world: World, who: str, place: Place, *, in_dm: bool, folder: Path) -> None:
        self.world = world
        self.backend = world.backend
        self.who = who
        self.place = place
        self.folder = folder
        self.actor: MemberActor | UserHandle = world.person(who) if in_dm else world.member(who, place.server)
        self.channel: ChannelHandle = world.person(who).dm_channel if in_dm else world.channel(place)

    async def slash(self, command: str, options: Mapping[str, Any]) -> InteractionResult:
        try:
            return await actors._slash(self.actor, self.channel, command, self._values(command, options))
        except OptionError as error:
            raise AppRefusal(self.who, f"Discord would not send this. {error}.") from None

    async def autocomplete(self, command: str, option: str, typed: str, filled: Mapping[str, Any]) -> InteractionResult:
        try:
            values = self._values(command, filled)
            return await actors._autocomplete_result(self.actor, self.channel, command, option, typed, values)
        except SetupError as error:
            raise ScriptError(str(error)) from None

    async def press(self, label: str, on: Message | None) -> InteractionResult:
        buttons = [(message, part) for message, part in self._controls(on) if part["type"] == ComponentType.BUTTON]
        for message, button in buttons:
            if label_of(button) == label:
                if button.get("disabled") or not button.get("custom_id"):
                    raise AppRefusal(self.who, f"[{label}] is greyed out, or only a link.")
                data = {"custom_id": button["custom_id"], "component_type": button["type"], "id": button.get("id")}
                return await actors._component_interaction(self.actor, message, data)
        raise ScriptError(
            f"{self.who} can see no button [{label}].{_alternatives([label_of(each) for _, each in buttons])}"
        )

    async def choose(self, labels: Sequence[str], on: Message | None) -> InteractionResult:
        menus = [(message, part) for message, part in self._controls(on) if part["type"] in SELECT_TYPES]
        for message, menu in menus:
            offered = {option[key] for option in menu.get("options") or [] for key in ("label", "value")}
            if menu["type"] == ComponentType.STRING_SELECT and not offered.issuperset(labels):
                continue
            shown = models.Message(**{**vars(message), "components": [menu]})
            values = [self._picked(menu, label) for label in labels]
            try:
                if menu["type"] != ComponentType.STRING_SELECT:
                    return await actors._component_select(
                        self.actor, ResponseMessage(self.world.runner, shown), values, custom_id=menu["custom_id"]
                    )
                if menu.get("disabled") or not menu.get("min_values", 1) <= len(values) <= menu.get("max_values", 1):
                    raise SetupError(f"That menu is greyed out, or does not take {len(values)} choices")
            except SetupError as error:
                raise AppRefusal(self.who, f"Discord would not send this. {error}.") from None
            data = {"custom_id": menu["custom_id"], "component_type": menu["type"], "id": menu.get("id")}
            return await actors._component_interaction(self.actor, message, data | {"values": values})
        options = [option["label"] for _, menu in menus for option in menu.get("options") or []]
        raise ScriptError(f"{self.who} can see no menu with <{' | '.join(labels)}>.{_alternatives(options)}")

    async def write(self, text: str) -> None:
        try:
            await (
                self.actor.send(self.channel, text) if isinstance(self.actor, MemberActor) else self.actor.send_dm(text)
            )
        except (SetupError, BackendError) as error:
            raise AppRefusal(self.who, f"Discord would not send this. {error}.") from None

    async def on_message(self, command: str, words: str) -> InteractionResult:
        newest_first = reversed(self.backend.messages[self.channel.id].values())
        seen = (one for one in newest_first if not one.is_ephemeral and words in self.world.read(one).text)
        if (message := next(seen, None)) is None or not isinstance(self.actor, MemberActor):
            raise ScriptError(f"{self.who} can see no message in a server's channel with “{words}” in it.")
        try:
            return await self.actor.context_menu(self.channel, command, ResponseMessage(self.world.runner, message))
        except SetupError as error:
            raise ScriptError(f"There is no message command ({command}). {error}.") from None

    async def submit(self, shown: InteractionResult | None, given: Mapping[str, Any]) -> InteractionResult:
        if shown is None or shown.modal is None or shown._interaction.modal_consumed:
            raise ScriptError(f"{self.who} has no form open.")
        fields = _fields(shown.modal)
        values = {field["custom_id"]: value for _, field in fields if (value := _prefilled(field))}
        for name, value in given.items():
            field = next((field for _, field in fields if field["custom_id"] == name), None) or next(
                (field for label, field in fields if label.casefold() == name.casefold()), None
            )
            if field is None:
                raise ScriptError(f"The form has no field `{name}`.{_alternatives([label for label, _ in fields])}")
            values[field["custom_id"]] = self._entered(field, value)
        try:
            return await _submit_modal(self.actor, shown, values)
        except SetupError as error:
            raise AppRefusal(self.who, f"Discord would not send this. {error}.") from None

    def _controls(self, on: Message | None) -> Iterator[tuple[models.Message, Payload]]:
        """The buttons or menus on offer, newest first. A message given as `on` is used as it was, even if stale."""
        if on is not None:
            message = self.backend.messages.get(on.channel_id, {}).get(on.id)
            if message is None or not message.visible_to(self.actor.id):
                raise ScriptError(f"{self.who} cannot see that message.")
            yield from ((message, part) for part in walk_components(on.components))
            return
        for message in reversed(self.backend.messages[self.channel.id].values()):
            if message.visible_to(self.actor.id):
                yield from ((message, part) for part in walk_components(message.components))

    def _values(self, command: str, options: Mapping[str, Any]) -> dict[str, Any]:
        """Check that the command and its options exist, and convert each typed value to its option's type."""
        roots = {root["name"]: root for root in self.backend.commands.get(None, {}).values()}
        root = roots.get(command.partition(" ")[0])
        leaves = {" ".join(path): leaf for path, leaf in command_leaves(root)} if root else {}
        if root is None or command not in leaves:
            raise ScriptError(
                f"There is no command /{command}.{_alternatives(['/' + name for name in leaves or roots])}"
            )
        declared = {option["name"]: option for option in leaves[command].get("options") or []}
        for name in options:
            if name not in declared:
                raise ScriptError(f"/{command} has no option `{name}`.{_alternatives(list(declared))}")
        if not command_access(self.backend, root, user_id=self.actor.id, channel_id=self.channel.id).allowed:
            raise AppRefusal(self.who, f"Discord does not offer /{command} to {self.who} here.")
        return {name: self._value(command, declared[name], value) for name, value in options.items()}

    def _value(self, command: str, option: Payload, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        choices = option.get("choices") or []
        for key in ("value", "name"):
            for choice in choices:
                if str(choice[key]).casefold() == value.casefold():
                    return choice["value"]
        match option["type"]:
            case OptionType.INTEGER | OptionType.NUMBER:
                return parse_option_input(command, option, re.sub(r"^\+?0*(?=\d)", "", value))
            case OptionType.BOOLEAN:
                return TRUTHS.get(value.casefold(), value)
            case OptionType.USER | OptionType.MENTIONABLE:
                return self._person(value)
            case OptionType.CHANNEL:
                return self.world.named_channel(value.removeprefix("#"), self.place)
            case OptionType.ROLE:
                return self.world.role(value.removeprefix("@"), self.place.server)
            case OptionType.ATTACHMENT:
                return self._file(value)
        return value

    def _person(self, name: str) -> MemberActor | UserHandle:
        name = name.removeprefix("@")
        if name == self.backend.bot_user.name:
            bot = UserHandle(self.world.runner, self.backend.bot_user)
            return MemberActor(self.world.runner, self.world.server(self.place.server), bot)
        return self.world.member(name, self.place.server)

    def _file(self, name: str) -> tuple[str, bytes]:
        path = self.folder / name
        try:
            return path.name, path.read_bytes()
        except (OSError, ValueError):
            raise ScriptError(f"Cannot read the attachment {path}.") from None

    def _picked(self, menu: Payload, label: str) -> Any:
        if menu["type"] in (ComponentType.USER_SELECT, ComponentType.MENTIONABLE_SELECT):
            return self._person(label)
        if menu["type"] == ComponentType.CHANNEL_SELECT:
            return self.world.named_channel(label.removeprefix("#"), self.place)
        return next((option["value"] for option in menu.get("options") or [] if option["label"] == label), label)

    def _entered(self, field: Payload, value: Any) -> Any:
        if field["type"] in _LISTS:
            return [self._picked(field, label) for label in (value.split(" | ") if isinstance(value, str) else value)]
        if field["type"] == ComponentType.CHECKBOX:
            return TRUTHS.get(str(value).casefold(), value)
        if field["type"] == ComponentType.FILE_UPLOAD:
            return self._file(value) if isinstance(value, str) else value
        return self._picked(field, str(value))


def form_of(modal: Payload) -> Form:
    return Form(modal["title"], [label for label, _ in _fields(modal)])


def _fields(modal: Payload) -> list[tuple[str, Payload]]:
    fields = []
    for row in modal["components"]:
        if "component" in row:
            fields.append((row["label"], row["component"]))
        fields += [(field.get("label", ""), field) for field in row.get("components", [])]
    return fields


def _prefilled(field: Payload) -> Any:
    defaults = [option["value"] for option in field.get("options") or [] if option.get("default")]
    return defaults if field["type"] in _LISTS else next(iter(defaults), field.get("value"))


def _alternatives(names: list[str]) -> str:
    """The end of an error message, which lists what could have been named instead."""
    return f" There are: {', '.join(list(dict.fromkeys(names))[:30])}." if names else ""
