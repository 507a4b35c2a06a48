"""Correcting and withdrawing what was said with /say. The post and the record both change."""

from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from bot.features.speech import saying
from bot.features.speech.events import NotePassed, SaidInCharacter, WordsWithdrawn, in_the_log
from bot.interactions.routes import Answers, Routes
from bot.interactions.slash import ChosenMessage
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.documents import decode, encode
from bot.referee.request import Handled, Result
from bot.store.queries import log, outbox
from bot.store.rows import RecordRow
from bot.voice.messages import ComponentId, Form, Post, Reply
from bot.voice.prose import prose
from rules.events import Event
from rules.refusal import Refused

routes = Routes()


@dataclass
class Saying:
    key: str
    record: RecordRow
    event: SaidInCharacter | NotePassed

    @property
    def words(self) -> str:
        return str(self.event.secret["words"]) if isinstance(self.event, NotePassed) else self.event.text

    @property
    def marks(self) -> list[str]:
        count = 1 if isinstance(self.event, NotePassed) else self.event.posts
        return [saying.mark_of(self.key, page) for page in range(count)]


async def _by_key(ctx: CommandContext, key: str | None) -> Saying:
    record = await log.by_key(ctx.connection, ctx.campaign_id, key) if key else None
    for event in ctx.catalogue.events.decode(record.events) if record else []:
        if key and record and isinstance(event, SaidInCharacter | NotePassed):
            return Saying(key, record, event)
    raise Refused("That is not a post made with /say, or it has been withdrawn already.")


async def _chosen(ctx: CommandContext, message: ChosenMessage) -> Saying:
    return await _by_key(ctx, saying.key_in(await outbox.mark_of(ctx.connection, ctx.request.channel, message.id)))


def _require_author(ctx: CommandContext, said: Saying) -> None:
    if said.event.author != ctx.user:
        raise Refused("Only its author may correct that. A GM can withdraw it.")


async def _amend(ctx: CommandContext, said: Saying, new: SaidInCharacter | NotePassed | WordsWithdrawn) -> None:
    happened: list[Event] = ctx.catalogue.events.decode(said.record.events)
    told, place = decode(said.record.told, list[str]), happened.index(said.event)
    happened[place], told[place] = new, in_the_log(new)
    await log.amend(ctx.connection, said.record.id, events=encode(happened), told=encode(told))


async def open_form(ctx: CommandContext, message: ChosenMessage) -> Reply:
    _require_author(ctx, said := await _chosen(ctx, message))
    return Reply(
        form=Form("Correct your words", ComponentId("correct", args=(said.key,)), [saying.words_field(said.words)])
    )


@routes.on("correct")
async def correct(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Result:
    _require_author(ctx, said := await _by_key(ctx, pressed.args[0]))
    words = saying.cleaned(answers.get("text", ""))
    if isinstance(said.event, NotePassed):
        await _amend(ctx, said, replace(said.event, secret={"words": words}))
        return Reply("Corrected. Nobody is pinged again.")
    event = replace(said.event, text=words, corrected=True)
    posts = saying.posts_for(ctx, event, said.key)
    event.posts = len(posts)
    await _amend(ctx, said, event)
    changes = [
        replace(post or Post(""), mark=ctx.new_id(), replaces=mark) if mark else post
        for post, mark in zip_longest(posts, said.marks)
    ]
    return Handled(Reply("Corrected, in the channel and in the log."), posts=changes)


async def withdraw(ctx: CommandContext, message: ChosenMessage) -> Handled:
    said = await _chosen(ctx, message)
    if said.event.author != ctx.user and not is_gm(ctx):
        raise Refused("Only its author or a GM may withdraw that.")
    event = WordsWithdrawn(said.event.who, by_gm=said.event.author != ctx.user)
    await _amend(ctx, said, event)
    posts = [Post(ctx.new_id(), replaces=mark) for mark in said.marks]
    posts[0].text = in_the_log(event)
    return Handled(Reply(f"Withdrawn, from the channel and from the log. It said:\n{prose(said.words)}"), posts=posts)
