"""A feature that the referee has never heard of can keep state, guard, react, wait and keep a message current."""

import pytest

from bot.app import FEATURES, GAMES
from bot.interactions.feature import Feature, wire
from bot.referee.documents import CampaignNotes, CampaignSettings, Document
from bot.referee.kept_messages import KeptMessages, Shown
from bot.referee.plugins import Plugin
from bot.voice.messages import Post, Reply
from rules.events import Ended
from rules.refusal import Refused
from tests.support.delivery import sql
from tests.support.monkey import COMMANDS
from tests.support.openings import fight


class Cup(CampaignSettings, kw_only=True):
    fights_ended: int = 0


class CupPosts(CampaignNotes, kw_only=True):
    cup_posts: dict[str, Shown] = {}
    is_polishing: bool = False


class CupPlugin(Plugin):
    def guard(self):
        if self.ctx.state(CupPosts).is_polishing and self.ctx.request.user:
            raise Refused("The cup is being polished.")

    def post(self, told):
        count = self.ctx.state(Cup).fights_ended
        KeptMessages(self.ctx, self.ctx.state(CupPosts).cup_posts).show(
            "cup", Post(f"Cups: {count}") if count else None
        )


async def award(ctx, ended):
    ctx.state(Cup).fights_ended += 1
    await ctx.set_deadline("polish", "cup", ctx.now + 600)


async def polish(ctx, owner):
    ctx.state(CupPosts).is_polishing = True
    await ctx.set_deadline("polish", owner, None)
    return Reply()


CUP = Feature(state=[Cup, CupPosts], plugin=CupPlugin, reactions={Ended: award}, deadlines={"polish": polish})


@pytest.fixture
async def with_cup(table):
    table.bot.referee.hooks = wire([*FEATURES, CUP], GAMES).hooks
    await table.play(fight() + "gm: /fight end")
    return table


def cups(table):
    return [(message.text, message.edited) for message in table.messages() if "Cups" in message.text]


async def test_its_message_is_sent_edited_and_deleted_to_match_state_that_undo_restores(with_cup):
    assert cups(with_cup) == [("Cups: 1", False)]
    await with_cup.play("gm: /gm undo")
    assert cups(with_cup) == []
    await with_cup.play("gm: /fight end\ngm: /fight start\ngm: /fight end")
    assert cups(with_cup) == [("Cups: 2", True)]


async def test_its_deadline_falls_due_and_its_guard_then_refuses(with_cup):
    await with_cup.play("! wait 9m\ngm: /gm say text:early\n! wait 2m")
    assert "polished" in (await with_cup.step("gm: /gm say text:late")).private
    assert await sql(with_cup, "SELECT kind, due_at FROM deadlines") == [("polish", None)]


def test_a_document_keeps_the_fields_and_the_order_that_it_does_not_change():
    document = Document(stored := '{"other":[1],"fights_ended":2,"last":"é"}')
    assert (document[Cup].fights_ended, document.json) == (2, stored)
    document[Cup].fights_ended = 0
    assert document.json == '{"other":[1],"last":"é"}'


def test_every_command_that_is_described_as_the_gms_declares_it():
    def is_for_gms(command):
        return command.description.startswith("GM") or (command.root_parent or command).description.startswith(
            ("GM", "The GM")
        )

    undeclared = [name for name, one in COMMANDS.items() if is_for_gms(one) and not one.extras["options"].command.only]
    # It is given outside any campaign, and finds only the caller's own.
    assert undeclared == ["campaign link"]
