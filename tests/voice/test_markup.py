import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.voice.markup import ROOM, clipped, length, pages, plain, prose

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
NASTY = st.lists(st.sampled_from([*"*_~|`[]()<>#@:/.\\-+ 1a\n😀", "http://", "**", "<@1>", "@here"]), max_size=40).map(
    "".join
)


def tags(markdown):
    return set(re.findall(r"<(\w+)", MARKDOWN.render(markdown)))


def shown(markdown):
    tokens = [child for token in MARKDOWN.parse(markdown) for child in token.children or ()]
    return "".join(token.content for token in tokens).replace("\u200b", "")


@given(NASTY.map(lambda text: " ".join(text.split())))
def test_plain_text_shows_exactly_as_typed(text):
    assert tags(plain(text)) <= {"p"}
    assert shown(plain(text)) == text


@given(NASTY.map(lambda text: "\n".join(line.strip() for line in text.splitlines())))
def test_prose_makes_nothing_but_italics_and_bold(text):
    assert tags(prose(text)) <= {"p", "blockquote", "em", "strong"}


@pytest.mark.parametrize(
    "live",
    [
        "@everyone",
        "@here",
        "<@1>",
        "<@&1>",
        "<#1>",
        "</a:1>",
        "<t:1:R>",
        "https://a.b",
        "www.a.b",
        "discord.gg/x",
        "\u202e",
    ],
)
@pytest.mark.parametrize("escape", [plain, prose])
def test_nothing_that_discord_would_bring_to_life_survives(escape, live):
    assert live not in escape(f"a {live} *b {live}*")


@pytest.mark.parametrize(
    ("typed", "posted"),
    [
        ("I *said* **now**, ***please***", "> I *said* **now**, ***please***"),
        ("_quietly_ snake_case", "> *quietly* snake\\_case"),
        ("**very *very* cross**", "> **very *very* cross**"),
        ("2 * 3 and *open", "> 2 \\* 3 and \\*open"),
        ("# Big\n\n-# small\n1. one", "> \\# Big\n> \u200b\n> \\-# small\n> 1\\. one"),
    ],
)
def test_prose_keeps_matched_emphasis_only(typed, posted):
    assert prose(typed) == posted


@given(st.lists(st.tuples(st.sampled_from(["x", "😀", "\\_", "ab ", "a\n"]), st.integers(1, 3000)), max_size=5))
def test_pages_fit_and_lose_nothing(parts):
    passages = [(piece * count).strip() for piece, count in parts]
    done = pages(passages)
    assert all(0 < length(page) <= ROOM for page in done)
    assert "".join("".join(done).split()) == "".join("".join(passages).split())


def test_a_passage_that_fits_is_never_cut():
    passages = [f"{n} " + "x" * 600 + "\n-# sum" for n in range(7)]
    assert [page.split("\n\n") for page in pages(passages)] == [passages[:3], passages[3:6], passages[6:]]


def test_the_longest_prose_stays_a_quotation_in_every_post():
    assert all(line.startswith("> ") for page in pages([prose("_" * 1500)]) for line in page.splitlines())


def test_a_label_is_clipped_by_discords_own_count():
    assert (clipped("short", 80), length(clipped("😀" * 48, 80))) == ("short", 79)
