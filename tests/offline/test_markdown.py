import pytest

from bot.offline.markdown import duration, render

NEW_YEAR = 1767225600


def shown(markdown):
    return render(markdown, {7: "alice", 8: "general"}, NEW_YEAR)


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("<@7>, to <#8>!", "@alice, to #general!"),
        (r"\<@7> \*not\* \[red\] [bold]", "<@7> *not* [red] [bold]"),
        (f"by <t:{NEW_YEAR + 86400}:f> (<t:{NEW_YEAR + 86400}:R>)", "by Fri 2 Jan, 00:00 (in 24 hours)"),
        (f"<t:{NEW_YEAR - 180}:R>", "3 minutes ago"),
        ("## Round 2\n> *One\n> two*\n\n-# 2d6", "Round 2\n▎ One\n▎ two\n\n2d6"),
        ("```\n**as typed**\n```", "**as typed**"),
        ("**`a*b*` for <@7>** or </npc add:12>", "a*b* for @alice or /npc add"),
        ("[the *log*](https://example.org/a_b_) ||hidden||", "the log ||hidden||"),
        ("2 * 3, snake_case, \\`this\\` \0", "2 * 3, snake_case, `this` \N{REPLACEMENT CHARACTER}"),
        ("\x1b[2J", "\N{REPLACEMENT CHARACTER}[2J"),
    ],
)
def test_a_post_reads_as_it_would_on_discord(markdown, plain):
    assert shown(markdown).plain == plain


@pytest.mark.parametrize(
    ("markdown", "style"),
    [("**x**", "bold"), ("*x*", "italic"), ("__x__", "underline"), ("~~x~~", "strike"), ("-# x", "dim")],
)
def test_emphasis_becomes_a_style(markdown, style):
    text = shown(markdown)
    assert (text.plain, [each.style for each in text.spans]) == ("x", [style])


def test_emphasis_carries_across_a_mention():
    assert [each.style for each in shown("**to <@7> now**").spans] == ["bold", "bold bright_blue", "bold"]


def test_a_span_of_time_is_told_in_full():
    assert duration(25 * 3600 + 120) == "1 day 1 hour 2 minutes"
