"""Forms as Discord is given them."""

from bot.delivery.widgets import modal_of
from bot.voice.messages import ComponentId, Form, FormField


async def test_a_field_opens_with_its_value_and_description():
    fields = [
        FormField("name", "Name", most=5, value="Morag McTavish", description="As on the register"),
        FormField("kind", "Kind", choices={"blade": "Blade", "large": "Large"}, value="large"),
        FormField("notes", "Notes"),
    ]
    name, kind, notes = modal_of(Form("Title", ComponentId("made"), fields)).to_dict()["components"]
    assert (name["component"]["value"], name["description"]) == ("Morag", "As on the register")
    assert [option["default"] for option in kind["component"]["options"]] == [False, True]
    assert not notes["component"].get("value") and not notes.get("description")
