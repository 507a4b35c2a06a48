"""The generated reference is current, and the manual's links lead somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tools import reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    for block in tokens_of(page):
        for token in block.children or [block]:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href") or token.attrs["src"]
            elif token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:src|href)="([^"]+)"', token.content)


def anchors_in(page):
    """The anchors that GitHub gives to the page's headings."""
    tokens = tokens_of(page)
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    titles = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    broken = []
    for link in links_in(page):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        if not target.exists() or (parts.fragment and unquote(parts.fragment) not in anchors_in(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_counts_as_broken(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `Table` API\n"
        "[a](#the-table-api) [b](page.md#gone) [c](https://example.org/#x) `[d](code.md)`\n\n"
        '| x |\n|---|\n| [e](gone.md) <img src="gone.png"> |\n'
    )
    assert broken_links(page) == ["page.md#gone", "gone.md", "gone.png"]


def test_the_readme_links_to_every_page():
    linked = {ROOT / urlsplit(link).path for link in links_in(ROOT / "README.md")}
    assert [page for page in PAGES if page not in linked and page.name != "README.md"] == []


def test_the_committed_reference_is_what_the_code_gives():
    committed = {page.name: page.read_text(encoding="utf-8") for page in reference.FOLDER.glob("*.md")}
    assert committed == reference.pages(), "docs/reference/ is out of date: run `make docs`"
