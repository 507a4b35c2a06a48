"""Every kind of input reaches the bot as Discord would send it. Commands made for the purpose echo it."""

import discord
import pytest
from discord import app_commands, ui

from bot.offline.steps import ScriptError


class Slip(ui.Modal, title="Permission slip"):
    pupil = ui.TextInput(label="Pupil", custom_id="pupil", max_length=8)
    excuse = ui.TextInput(label="Excuse", default="Measles")

    async def on_submit(self, interaction):
        await interaction.response.send_message(f"{self.pupil} has {self.excuse}")


class Tuck(ui.View):
    @ui.button(label="Bun")
    async def bun(self, interaction, button):
        await interaction.response.edit_message(content="Eaten", view=ui.View())

    @ui.select(options=[discord.SelectOption(label="Jam tart", value="tart")])
    async def menu(self, interaction, select):
        await interaction.response.send_message(select.values[0])

    @ui.select(cls=ui.UserSelect)
    async def friend(self, interaction, select):
        await interaction.response.send_message(select.values[0].name)

    @ui.button(label="Slip")
    async def slip(self, interaction, button):
        await interaction.response.send_modal(Slip())


@pytest.fixture
async def shop(table, monkeypatch):
    async def ignore(interaction):
        """The bot would otherwise answer these controls too, as buttons that it does not know."""

    monkeypatch.setattr(table.bot, "on_interaction", ignore, raising=False)
    table.bot.tree.clear_commands(guild=None)

    @table.bot.tree.command(description="Repeats its options")
    @app_commands.choices(house=[app_commands.Choice(name="Upper Fourth", value="upper")])
    async def echo(
        interaction: discord.Interaction,
        count: app_commands.Range[int, 0, 9] = 0,
        house: str = "",
        player: discord.Member | None = None,
        room: discord.TextChannel | None = None,
        file: discord.Attachment | None = None,
        word: str = "",
    ):
        said = [count, house, player and player.name, room and room.name, file and await file.read()]
        await interaction.response.send_message(" ".join(str(each) for each in said if each), ephemeral=True)

    @echo.autocomplete("word")
    async def words(interaction, typed):
        return [app_commands.Choice(name=typed.upper(), value=f"{typed}{interaction.namespace.count}")]

    @table.bot.tree.command(description="Opens the tuck shop")
    async def tuck(interaction: discord.Interaction):
        await interaction.response.send_message("Tuck", view=Tuck(timeout=None), ephemeral=True)

    await table.call(table.bot.tree.sync())
    return table


async def test_options_are_given_by_name(shop, tmp_path):
    (tmp_path / "note.txt").write_bytes(b"ill")
    shop.folder = tmp_path
    step = await shop.step('alice: /echo count:3 house:"upper fourth" player:bob room:hall file:note.txt')
    assert step.private == "3 upper bob hall b'ill'"
    assert (await shop.slash("alice", "echo", house="upper", file=("a.txt", b"x"))).private == "upper b'x'"


@pytest.mark.parametrize("option", ["count:10", "count:-1", "count:1.5", "count:many", "house:lower"])
async def test_a_value_that_discord_would_not_send_is_a_private_refusal(shop, option):
    step = await shop.step(f"alice: /echo {option}")
    assert (step.refused, [message.private for message in step.messages]) == (True, [True])
    assert option.partition(":")[0] in step.private


async def test_autocomplete_sees_what_is_typed_and_filled(shop):
    assert await shop.autocomplete("alice", "echo", "word", "ha", count=2) == [("HA", "ha2")]


async def test_a_private_button_is_hers_alone(shop):
    await shop.step("alice: /tuck")
    with pytest.raises(ScriptError, match="no button"):
        await shop.step("bob: [Bun]")
    assert (await shop.step("alice: [Bun]")).private == "Eaten"


async def test_the_newest_button_is_pressed_unless_a_message_is_given(shop):
    first, second, third = [(await shop.step("alice: /tuck")).messages[0] for _ in range(3)]
    assert (await shop.step("alice: [Bun]")).messages[0].id == third.id
    assert (await shop.press("alice", "Bun", on=first)).messages[0].id == first.id
    assert [message.id for message in shop.messages("alice") if message.buttons] == [second.id]


async def test_menus_are_answered_by_label(shop):
    await shop.step("alice: /tuck")
    assert (await shop.step("alice: <bob>")).public == "bob"
    assert (await shop.step("alice: <Jam tart>")).public == "tart"


async def test_a_form_keeps_its_defaults_checks_its_lengths_and_goes_once(shop):
    step = await shop.play("alice: /tuck\nalice: [Slip]")
    assert step.form == ("Permission slip", ["Pupil", "Excuse"])
    assert (await shop.submit("alice", {"pupil": "Wilhelmina"})).refused
    assert (await shop.step("alice: {Pupil:Morag}")).public == "Morag has Measles"
    with pytest.raises(ScriptError, match="no form"):
        await shop.step("alice: {Pupil:Morag}")


async def test_lines_sent_together_are_all_answered(shop):
    step = await shop.together("alice: /echo count:1", "bob: /echo count:2")
    assert {message.reader: message.text for message in step.messages} == {"alice": "1", "bob": "2"}
