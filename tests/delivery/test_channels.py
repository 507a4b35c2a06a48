"""Channels, threads and members that are not as they were."""

import json

import discord
import pytest
from simcord import BackendError, ChannelHandle, intents
from simcord.backend import serializers
from simcord.enums import ChannelType

from tests.support.delivery import BEGIN, HOUR, IN_A_THREAD, MINUTE, MISSED, SEND, refuse, remarks, sql, told

pytestmark = pytest.mark.slow


async def test_a_deleted_board_is_posted_and_pinned_again(fight):
    [board] = fight.pins()
    fight.delete_message(board)
    await fight.step("gm: /gm skip")
    [again] = fight.pins()
    assert again.id != board.id
    assert "round 2" in again.text


async def test_a_finished_fights_board_is_unpinned_though_the_next_began_before_it_could_be(fight):
    fight.revoke("send_messages")
    await fight.play("gm: /fight end\ngm: /fight start name:Sequel\nalice: /fight join")
    await fight.play("gm: /npc add name:Thug\ngm: /fight begin\ngm: /gm say text:on")
    fight.grant("send_messages")
    await fight.wait(0)
    [board] = fight.pins()
    assert "Sequel" in board.text


@pytest.mark.parametrize(("opening", "recovery"), [(IN_A_THREAD, ""), ("! channel gym" + BEGIN, "link")])
async def test_a_deleted_channel_pauses_its_fight_and_fight_move_recovers_it(table, opening, recovery):
    await table.play(opening)
    table.delete_channel()
    step = await table.wait(3 * HOUR)
    [advice] = told(step, "gm")
    assert all(words in advice for words in ("/fight move", "Scrap", "Term", "St. Trinians"))
    assert told(await table.restart(), "gm") == []
    if recovery:
        await table.play("gm: /campaign link name:Term")
    moved = await table.play("gm: /fight move name:Scrap")
    assert (moved.fight["round"], moved.fight["paused"]) == (1, True)
    assert MISSED not in moved.public
    assert len(table.pins()) == 1
    assert await sql(table, "SELECT * FROM posts") == []
    played = await table.play('gm: [Resume]\nalice: /attack target:"Thug 1"\nbob: /attack target:"Thug 2"')
    assert played.fight["round"] == 2


async def test_a_fight_moved_before_its_board_got_out_has_one_board(table):
    await table.play(IN_A_THREAD.replace("gm: /fight begin", ""))
    table.inject_error("POST", f"/channels/{table.channel_id}/messages", status=403, code=50013, times=None)
    await table.play("gm: /fight begin\n! channel general\ngm: /fight move name:Scrap")
    assert sum("register.png" in message.files for message in table.messages()) == 1


async def test_an_archived_thread_is_woken_by_a_post_and_its_board_is_edited(table):
    await table.play(IN_A_THREAD)
    await table.wait(HOUR - 10)
    table.archive()
    step = await table.wait(20)
    assert MISSED in step.public
    assert "round 2" in table.pins()[0].text


async def test_a_locked_thread_keeps_its_posts_until_it_is_unlocked(table):
    await table.play(IN_A_THREAD)
    table.archive(locked=True)
    step = await table.wait(HOUR / 2 + 10)
    assert step.posts == []
    assert "Unlock it" in told(step, "gm")[0]
    table.archive(False)
    assert (await table.wait(0)).pings == ["alice", "bob"]


@pytest.mark.parametrize(("permission", "name"), [("send_messages", "Send Messages"), ("view_channel", "View Channel")])
async def test_posts_wait_for_a_permission_and_then_arrive_in_order(fight, permission, name):
    fight.revoke(permission)
    first = await fight.step("gm: /gm say text:one")
    assert name in told(first, "gm")[0]
    second = await fight.step("alice: /roll skill:team-sports text:two")
    assert name in second.private
    assert told(second, "gm") == told(await fight.restart(), "gm") == []
    asked = len(fight.requests)
    await fight.wait(20 * MINUTE)
    assert len(fight.requests) - asked < 12
    assert remarks(fight) == []
    fight.grant(permission)
    await fight.wait(0)
    assert remarks(fight) == ["one", "two"]
    assert "cannot post" not in (await fight.step("gm: /gm say text:three")).private


async def test_a_channel_that_is_shut_and_then_deleted_is_reported_as_gone(table):
    await table.play(IN_A_THREAD)
    table.revoke("send_messages_in_threads")
    assert "Send Messages in Threads" in told(await table.step("gm: /gm say text:one"), "gm")[0]
    table.delete_channel()
    assert "It is gone" in told(await table.wait(20 * MINUTE), "gm")[0]


async def test_a_fight_needs_neither_pins_nor_files_nor_history(table):
    table.revoke("pin_messages", "attach_files", "read_message_history")
    await table.play(BEGIN + "gm: /gm skip")
    assert table.pins() == []
    assert not any(message.files for message in table.messages())
    assert any("Scrap: round 2" in message.text for message in table.messages())


async def test_a_board_in_a_thread_has_its_picture_though_the_parent_denies_send_messages(table):
    await table.play(IN_A_THREAD.replace("gm: /fight begin", ""))
    table.revoke("send_messages")
    await table.play("gm: /fight begin")
    assert list(table.pins()[0].files) == ["register.png"]


async def test_being_given_a_role_wakes_a_waiting_post(fight, monkeypatch):
    # Discord tells the bot of her own roles without the members intent, and simcord does not.
    monkeypatch.setitem(intents.EVENT_INTENTS, "GUILD_MEMBER_UPDATE", ("guilds", None))
    backend = fight.runner.backend
    role = backend.create_role(fight.guild_id, "Staff", permissions=discord.Permissions(send_messages=True).value)
    fight.revoke("send_messages")
    await fight.step("gm: /gm say text:one")
    assert remarks(fight) == []
    backend.add_member_role(fight.guild_id, backend.bot_user.id, role.id)
    await fight.wait(0)
    assert remarks(fight) == ["one"]


async def test_being_added_to_a_private_thread_wakes_a_waiting_post(table):
    await table.play(IN_A_THREAD)
    backend = table.runner.backend
    thread = backend.get_thread(table.channel_id)
    table.inject_error("POST", f"/channels/{thread.id}/messages", status=403, code=50001, times=None)
    # Discord tells the bot nothing of a private thread until she is added.
    backend.emit("THREAD_DELETE", serializers.channel_payload(backend, thread))
    assert "add me to it" in told(await table.wait(HOUR / 2 + 10), "gm")[0]
    table.clear_errors()
    backend.emit("THREAD_CREATE", serializers.channel_payload(backend, thread))
    assert (await table.wait(0)).pings == ["alice", "bob"]


async def test_a_fight_in_a_voice_channels_chat_asks_for_connect_as_it_opens(table):
    voice = table.runner.backend.create_channel(table.guild_id, "choir", type=ChannelType.VOICE)
    table.world.places[table.place] = ChannelHandle(table.runner, table.world.server(table.place.server), voice)
    assert "give me Connect here" in (await table.step("gm: /fight start")).private
    assert "Connect" not in (await table.step("gm: /fight end")).private
    table.grant("connect")
    assert "Connect" not in (await table.step("gm: /fight start")).private


async def test_one_stuck_channel_delays_no_other(fight):
    fight.inject_error("POST", f"/channels/{fight.channel_id}/messages", status=503, times=None)
    await fight.play("gm: /gm say text:stuck\n! thread Gym")
    assert "flowing" in (await fight.step("gm: /gm say text:flowing")).public
    fight.clear_errors()
    await fight.play("! channel general\n! wait 2m")
    assert remarks(fight) == ["stuck"]


async def test_a_gm_with_closed_dms_is_mentioned_in_the_threads_channel(table):
    await table.play(IN_A_THREAD)
    dm = table.world.person("gm").dm_channel.id
    table.inject_error("POST", f"/channels/{dm}/messages", status=403, code=50007, times=None)
    table.revoke("send_messages_in_threads")
    [post] = (await table.step("alice: /roll skill:team-sports")).posts
    assert post.pings == ["gm"]
    assert "Send Messages in Threads" in post.text


def automod(word):
    def verdict(method, path, body):
        if path.startswith("/channels") and word in json.dumps([body.get("content"), body.get("embeds")]):
            return BackendError(400, 200000, "Message was blocked by automatic moderation")
        return None

    return verdict


async def test_automod_costs_a_post_only_the_players_words(fight, monkeypatch):
    refuse(fight, monkeypatch, automod("bother"))
    step = await fight.play('alice: /attack target:"Thug 1" text:bother\nbob: /attack target:"Thug 2"')
    assert "Thug 2" in step.posts[-1].text
    assert "bother" not in step.public
    assert "would not let me post the words" in step.public
    assert "Attack" in step.posts[-1].buttons
    assert step.pings == ["alice", "bob"]


@pytest.mark.parametrize("word", ["Morag", "<@"])
async def test_the_buttons_survive_automod_refusing_a_name_or_the_pings(fight, monkeypatch, word):
    refuse(fight, monkeypatch, automod(word))
    step = await fight.step("gm: /gm skip")
    assert "/fight status" in step.posts[-1].text
    assert not (await fight.press("bob", "Attack", on=step.posts[-1])).refused


async def test_a_post_that_automod_refuses_in_every_form_does_not_block_the_next(fight):
    fight.inject_error(*SEND, status=400, code=200000, times=None)
    await fight.step("gm: /gm say text:one")
    fight.clear_errors()
    await fight.step("gm: /gm say text:two")
    assert remarks(fight) == ["two"]


async def test_an_unknown_refusal_of_every_form_keeps_the_post_and_tells_the_gm(fight):
    fight.inject_error("POST", f"/channels/{fight.channel_id}/messages", status=400, code=50024, times=None)
    assert "I cannot post" in told(await fight.step("gm: /gm say text:one"), "gm")[0]
    fight.clear_errors()
    await fight.wait(2 * MINUTE)
    assert remarks(fight) == ["one"]


async def test_a_member_who_has_left_is_marked_away_at_the_reminder(fight):
    await fight.step('alice: /attack target:"Thug 1"')
    fight.remove_member("bob")
    step = await fight.wait(HOUR / 2 + 10)
    assert step.fight["round"] == 2
    assert "gm" in step.pings
    assert "What shall I do with **Bea**" in step.public


@pytest.mark.parametrize(("gateway_answers", "fetched"), [(True, 1), (False, 2)])
async def test_only_those_whom_the_gateway_does_not_vouch_for_are_fetched(fight, monkeypatch, gateway_answers, fetched):
    async def silence(*_, **__):
        raise TimeoutError

    if not gateway_answers:
        monkeypatch.setattr(discord.Guild, "query_members", silence)
    fight.remove_member("bob")
    step = await fight.wait(HOUR / 2 + 10)
    assert sum("/members/" in request.path for request in fight.requests) == fetched
    assert step.fight["waiting_on"] == ["Morag"]
