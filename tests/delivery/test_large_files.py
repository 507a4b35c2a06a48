"""Exports that are too large for Discord."""

import io
import json
import zipfile

import pytest

from bot.interactions import attachments
from bot.offline import backend
from bot.voice.messages import Reply
from rules.refusal import Refused

pytestmark = pytest.mark.slow


async def test_a_large_export_is_zipped(fight, monkeypatch):
    monkeypatch.setattr(attachments, "LARGEST_PLAIN", 2000)
    [reply] = (await fight.step("alice: /fight export format:json")).messages
    assert "unzip" in reply.text
    archive = zipfile.ZipFile(io.BytesIO(reply.files["scrap.zip"]))
    assert json.loads(archive.read("scrap.json"))["campaign"] == "Term"


async def test_an_export_that_discord_will_not_take_is_refused_without_an_apology(fight, monkeypatch):
    monkeypatch.setattr(backend, "LARGEST_FILE", 100)
    step = await fight.step("alice: /fight export format:json")
    assert step.refused
    assert "larger than Discord allows" in step.private


async def test_a_file_that_is_too_large_even_zipped_is_not_uploaded():
    with pytest.raises(Refused, match="even zipped"):
        await attachments.fit(Reply(files={"noise.html": bytes(range(256))}), limit=200)
