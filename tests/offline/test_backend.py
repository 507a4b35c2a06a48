"""The offline Discord is as strict as the real one. The bot's own client makes the requests."""

import asyncio
import io
import logging

import discord
import pytest

from bot.offline.steps import BotFault


def channel(table):
    return table.bot.get_partial_messageable(table.channel_id)


async def error_code(table, request):
    with pytest.raises(discord.HTTPException) as caught:
        await table.call(request)
    return caught.value.code


async def test_the_bot_has_its_name_and_only_the_permissions_of_its_invitation(table):
    guild = table.bot.get_guild(table.guild_id)
    assert table.bot.user.name == "Headmistress"
    assert guild.me.guild_permissions.value == 2252074691709952
    assert guild.default_role.permissions.value == 0


@pytest.mark.parametrize(
    ("permission", "extras"),
    [
        ("send_messages", dict),
        ("embed_links", lambda: {"embed": discord.Embed(title="Register")}),
        ("attach_files", lambda: {"file": discord.File(io.BytesIO(b"x"), "register.txt")}),
    ],
)
async def test_a_permission_can_be_taken_away_and_given_back(table, permission, extras):
    table.revoke(permission)
    assert await error_code(table, channel(table).send("Girls!", **extras())) == 50013
    table.grant(permission)
    await table.call(channel(table).send("Girls!", **extras()))
    assert len(table.messages()) == 1


async def test_pinning_needs_pin_messages_and_not_manage_messages(table):
    message = await table.call(channel(table).send("Board"))
    await table.call(message.pin())
    assert [pin.text for pin in table.pins()] == ["Board"]
    table.revoke("pin_messages")
    table.grant("manage_messages")
    assert await error_code(table, message.unpin()) == 50013


async def test_a_nonce_stops_a_second_post_for_a_few_minutes_only(table):
    table.lose_answer("POST", "/channels/*/messages")
    await error_code(table, channel(table).send("Once", nonce="n1"))
    again = await table.call(channel(table).send("Once", nonce="n1"))
    assert [message.id for message in table.messages()] == [again.id]
    await table.wait(600)
    await table.call(channel(table).send("Once", nonce="n1"))
    assert len(table.messages()) == 2
    assert await error_code(table, channel(table).send("Long", nonce="n" * 26)) == 50035


async def test_an_idle_thread_archives_and_takes_no_edits_until_a_post_wakes_it(table):
    await table.step("! thread Gym")
    message = await table.call(channel(table).send("Board"))
    await table.step("! wait 25h")
    assert await error_code(table, message.edit(content="New")) == 50083
    await table.call(channel(table).send("Wake up"))
    await table.call(message.edit(content="New"))
    assert table.messages()[0].text == "New"
    table.archive(locked=True)
    assert await error_code(table, channel(table).send("Let me in")) == 160005


async def test_pings_are_those_allowed_and_present_and_never_come_from_an_edit(table):
    for name in ("alice", "bob", "cat"):
        table.messages(name)
    table.remove_member("cat")
    alice, bob, cat = (discord.Object(table.user_id(name)) for name in ("alice", "bob", "cat"))
    text, allowed = f"<@{alice.id}> <@{bob.id}> <@{cat.id}>", discord.AllowedMentions(users=[alice, cat])
    message = await table.call(channel(table).send(text, allowed_mentions=allowed))
    await table.call(message.edit(content=text + "!", allowed_mentions=allowed))
    step = await table.wait(0)
    assert [(each.edited, each.pings) for each in step.messages] == [(False, ["alice"]), (True, [])]


async def test_a_short_pause_ends_within_its_step_and_a_long_one_waits_for_the_clock(table):
    async def arm():
        for delay in (2, 60):
            asyncio.get_running_loop().call_later(delay, fired.append, delay)

    fired = []
    await table.call(arm())
    assert fired == [2]
    await table.wait(60)
    assert fired == [2, 60]


async def test_an_error_in_the_log_fails_the_step(table):
    logging.getLogger("bot").error("The boiler has burst")
    with pytest.raises(BotFault, match="boiler"):
        await table.wait(0)


async def test_an_exception_in_a_background_task_fails_the_step(table):
    async def burst():
        raise RuntimeError("The boiler has burst")

    async def start():
        tasks.append(asyncio.create_task(burst()))

    tasks = []
    await table.call(start())
    with pytest.raises(BotFault, match="boiler"):
        await table.wait(0)


async def test_an_unanswered_interaction_fails_the_step(table):
    @table.bot.tree.command(description="Says nothing")
    async def sulk(interaction: discord.Interaction, defer: bool):
        if defer:
            await interaction.response.defer()

    await table.call(table.bot.tree.sync())
    with pytest.raises(BotFault, match="did not answer"):
        await table.step("alice: /sulk defer:false")
    with pytest.raises(BotFault, match="never gave"):
        await table.step("alice: /sulk defer:true")
