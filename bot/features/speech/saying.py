"""Speaking and whispering."""

from bot.features.speech.events import NotePassed, SaidInCharacter, credit, in_the_log
from bot.interactions.routes import Answers, Routes
from bot.referee import barring, naming
from bot.referee.authority import is_gm
from bot.referee.context import CommandContext
from bot.referee.posting import alerts
from bot.referee.posting.results import by_message
from bot.referee.request import Handled, Result
from bot.store.queries import log
from bot.voice import people
from bot.voice.markup import CARD, bold, mention, pages, plain, small
from bot.voice.messages import Button, Card, ComponentId, Form, FormField, Post, Reply
from bot.voice.prose import lines_of, prose
from rules import limits
from rules.names import clean_name, clean_prose
from rules.refusal import Refused
from rules.state import Sheet

PLUM = 0x8E5EA2

routes = Routes()


def mark_of(key: str, page: int) -> str:
    """A post's mark names the command that made it, so that the words can be found from the message."""
    return f"say{key}{page}"


def key_in(mark: str | None) -> str | None:
    return mark[3:-1] if mark and mark.startswith("say") else None


def words_field(value: str = "") -> FormField:
    return FormField("text", "Your words", required=True, most=limits.PROSE, value=value)


def _speaker(ctx: CommandContext, typed: str | None) -> Sheet:
    """A GM may use any name. It means a character or an NPC only if it is whole words of hers alone."""
    if not is_gm(ctx):
        return naming.character(ctx, typed)
    if typed is not None:
        return naming.by_whole_words(ctx, typed) or Sheet(id="", name=clean_name(typed))
    if not any(sheet.player == ctx.user for sheet in ctx.scene.everyone()):
        raise Refused("Say who speaks, in the as option: an NPC, or any name that you like. /gm say speaks as me.")
    return naming.character(ctx, None)


def say(ctx: CommandContext, text: str | None, as_: str | None, to: int | None) -> Result:
    speaker = _speaker(ctx, as_)
    if to == ctx.user:
        raise Refused("That is you. Name the member who is to read it, or leave the to option out.")
    if text is None:
        name = (
            [] if speaker.id else [FormField("as", "Who speaks", required=True, most=limits.NAME, value=speaker.name)]
        )
        title = f"{speaker.name} {'whispers' if to else 'says'}"
        return Reply(form=Form(title, ComponentId("say", args=(speaker.id, str(to or ""))), [*name, words_field()]))
    return _speak(ctx, speaker, text, to)


@routes.on("say")
def say_from_form(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Handled:
    """The arguments are the speaker's id, if she has one, and the reader's, if it is a whisper."""
    who, to = pressed.args
    speaker = naming.sheet_by_id(ctx, who) if who else _speaker(ctx, answers.get("as", ""))
    return _speak(ctx, speaker, answers.get("text", ""), int(to) if to else None)


def cleaned(text: str) -> str:
    if not (words := clean_prose(text)):
        raise Refused("There are no words in that. Write something to say.")
    return words


def _speak(ctx: CommandContext, speaker: Sheet, text: str, to: int | None) -> Handled:
    words, request = cleaned(text), ctx.request
    if to:
        return _whisper(ctx, NotePassed(speaker.name, to, ctx.user, request.user_name, secret={"words": words}))
    event = SaidInCharacter(speaker.name, words, ctx.user, request.user_name, speaker.id)
    posts = posts_for(ctx, event, request.key)
    event.posts = len(posts)
    ctx.scene.tell(event)
    return Handled(Reply("Said. To correct or withdraw it, open that post's menu and choose **Apps**."), posts=posts)


def posts_for(ctx: CommandContext, event: SaidInCharacter, key: str) -> list[Post]:
    texts = pages(lines_of(event.text), "\n", CARD)
    cards = [Card(text, PLUM, event.who, event.character, credit(event), is_prose=True) for text in texts]
    if ctx.request.embeds is False:
        return [Post(mark_of(key, n), text) for n, text in enumerate(pages(card.flattened for card in cards))]
    return [Post(mark_of(key, n), cards=group) for n, group in enumerate(by_message(cards))]


def _whisper(ctx: CommandContext, note: NotePassed) -> Handled:
    if barring.is_barred(ctx, note.to):
        raise Refused("That member cannot be whispered to in this campaign.")
    ctx.scene.tell(note)
    pings, key = alerts.reachable(ctx, [note.to]), ctx.request.key
    text = people.in_words(in_the_log(note), people.parts_played(ctx.scene.everyone(), ctx.people.gms), pings)
    post = Post(mark_of(key, 0), text, pings, [[read_button("Read it", key)]])
    away = "" if pings else " That member is away, so is not pinged, and will find it in the recap."
    return Handled(Reply(f"Passed. Only {mention(note.to)}, you and the GMs can read it.{away}"), posts=[post])


def read_button(label: str, key: str) -> Button:
    return Button(label, ComponentId("note", args=(key,)), "primary")


@routes.on("note", reads=True)
async def read_note(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    record = await log.by_key(ctx.connection, ctx.campaign_id, pressed.args[0])
    happened = ctx.catalogue.events.decode(record.events) if record else []
    if (note := next((event for event in happened if isinstance(event, NotePassed)), None)) is None:
        raise Refused("That note has been withdrawn.")
    if ctx.user not in (note.to, note.author) and not is_gm(ctx):
        raise Refused("That note is not for you. No reading over shoulders.")
    return Reply(
        f"A note from {bold(note.who)}:\n{prose(str(note.secret['words']))}\n{small(plain(credit(note)))}",
        keeps_message=True,
    )
