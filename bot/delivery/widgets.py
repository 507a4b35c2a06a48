"""Buttons, menus and forms, as discord.py wants them.

Every view is stopped at once, so that the library keeps nothing in memory: presses are routed by id.
"""

import discord
from discord import ui

from bot.voice.markup import clipped
from bot.voice.messages import Box, Button, Form, Menu


def _options(choices: dict[str, str]) -> list[discord.SelectOption]:
    only = len(choices) == 1
    return [
        discord.SelectOption(label=clipped(label, 100), value=value, default=only) for value, label in choices.items()
    ]


def view_of(rows: list[list[Button]], menu: Menu | None = None, mark: str = "") -> ui.View:
    """`mark` is hidden in the first button's id."""
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        for button in row:
            custom_id = button.tap.custom_id + (f"#{mark}" if mark and not view.children else "")
            style = discord.ButtonStyle[button.style]
            view.add_item(ui.Button(label=clipped(button.label, 80), custom_id=custom_id, style=style, row=number))
    if menu and menu.choices:
        view.add_item(
            ui.Select(
                custom_id=menu.tap.custom_id, placeholder=menu.prompt, options=_options(menu.choices), row=len(rows)
            )
        )
    elif menu:
        view.add_item(ui.UserSelect(custom_id=menu.tap.custom_id, placeholder=menu.prompt, row=len(rows)))
    view.stop()
    return view


def _field(box: Box) -> ui.Item[ui.Modal]:
    if box.choices:
        return ui.Select(custom_id=box.id, options=_options(box.choices), required=box.required)
    style = discord.TextStyle.paragraph if box.most > 100 else discord.TextStyle.short
    return ui.TextInput(
        custom_id=box.id, style=style, placeholder=box.example or None, required=box.required, max_length=box.most
    )


def modal_of(form: Form) -> ui.Modal:
    modal = ui.Modal(title=clipped(form.title, 45), custom_id=form.tap.custom_id)
    for box in form.boxes:
        modal.add_item(ui.Label(text=clipped(box.label, 45), component=_field(box)))
    modal.stop()
    return modal
