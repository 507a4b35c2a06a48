"""The post that asks the GMs to approve a sheet. It is there for as long as that version of the sheet waits."""

from bot.referee.barring import is_barred
from bot.referee.context import CommandContext
from bot.referee.documents import Posted
from bot.referee.posting.alerts import Alert, reachable
from bot.referee.request import Handled
from bot.voice.markup import bold, pages, plain, small
from bot.voice.messages import Button, ComponentId, Post
from rules.names import listed
from rules.state import Sheet

_IN_FULL = 4


def approve_button(key: str) -> Button:
    """It names the command that submitted the sheets, so it cannot approve a later change to them."""
    return Button("Approve", ComponentId("approve", args=(key,)), "success")


def waiting(ctx: CommandContext) -> dict[str, list[Sheet]]:
    """By the key of the command that submitted them. Those of barred players are left out."""
    found: dict[str, list[Sheet]] = {}
    for character, submission in ctx.campaign.unapproved.items():
        if (sheet := ctx.scene.cast.get(character)) and not is_barred(ctx, sheet.player):
            found.setdefault(submission.key, []).append(sheet)
    return found


def _request(ctx: CommandContext, key: str, sheets: list[Sheet], *, ping: bool) -> Post:
    pings = reachable(ctx, ctx.people.gms) if ping else []
    who = listed((bold(sheet.name) for sheet in sheets), most=8)
    details = [
        small(plain(" · ".join([sheet.name, *(f"{k}: {v}" for k, v in ctx.game.describe(sheet).items())])))
        for sheet in sheets[:_IN_FULL]
    ]
    first, *rest = pages([Alert(pings, f"For the GM's approval: {who}.").line(pings), *details], "\n", 1800)
    more = "\n" + small("`/character show` has the rest.") if rest or sheets[_IN_FULL:] else ""
    return Post(ctx.new_id(), first + more, pings, [[approve_button(key)]])


def settle(ctx: CommandContext, handled: Handled) -> list[Post]:
    """Post the requests that are new, and delete those that are answered or outdated, wherever they are."""
    campaign, asked, here = ctx.campaign, ctx.people.approval_posts, ctx.request.channel
    if not (campaign.unapproved or asked):
        return []
    campaign.unapproved = {key: one for key, one in campaign.unapproved.items() if key in ctx.scene.cast}
    wanted = waiting(ctx)
    posts: list[Post] = []
    # However many sheets a player sends or changes, the GMs are pinged once until they have dealt with her.
    ping = ctx.request.user not in (*ctx.people.gms, *(one.by for one in asked.values()))
    for key in sorted(asked.keys() - wanted.keys()):
        old = asked.pop(key)
        deletion = Post(ctx.new_id(), replaces=old.mark)
        (posts if old.channel == here else handled.elsewhere.setdefault(old.channel, [])).append(deletion)
    for key in sorted(wanted.keys() - asked.keys()):
        posts.append(post := _request(ctx, key, wanted[key], ping=ping))
        asked[key] = Posted(channel=here, mark=post.mark, by=wanted[key][0].player)
        if ctx.fight_record and (call := ctx.fight_record.bookkeeping.call):
            call.posts_below += 1
    if ctx.request.key in wanted and ctx.request.user not in ctx.people.gms:
        handled.reply.text += "\nA GM must approve the sheet before it is played, and has been asked."
    return posts
