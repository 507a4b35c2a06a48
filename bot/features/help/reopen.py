"""The button that reopens a refused form."""

from msgspec.structs import replace

from bot.interactions.routes import Answers, Routes
from bot.referee.context import CommandContext
from bot.referee.documents import decode
from bot.store.queries import forms
from bot.voice.messages import ComponentId, Form, Reply
from rules.refusal import Refused

routes = Routes()


@routes.on("reopen", reads=True)
async def reopen(ctx: CommandContext, pressed: ComponentId, answers: Answers) -> Reply:
    """Reopen a refused form, for the present round if its fight has gone on. The argument is the form's action."""
    if (kept := await forms.get(ctx.connection, ctx.request.guild, ctx.user, pressed.args[0])) is None:
        raise Refused("That form has been sent since, or is over a week old.")
    form = decode(kept, Form)
    if ctx.fight_record and form.id.fight == ctx.fight_record.id:
        form.id = replace(form.id, moment=ctx.fight_record.at.moment)
    return Reply(form=form)
